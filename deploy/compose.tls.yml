# Adds TLS to the bus, and publishes it for outside subscribers. Its paths are relative to the repository's root.
x-trust: &trust
  environment:
    DEVLOOP_NATS_CA: /etc/tls/ca.crt
  volumes: ["${NATS_TLS_DIR:?name the folder that has ca.crt, tls.crt and tls.key}/ca.crt:/etc/tls/ca.crt:ro"]

services:
  gateway: *trust
  pm: *trust
  architect: *trust
  validator: *trust
  indexer: *trust
  admin: *trust
  nats:
    command: [nats-server, --config, /etc/nats/tls.conf]
    ports: ["${NATS_ADDRESS:-127.0.0.1:4222}:4222"]
    volumes:
      - ./deploy/nats/tls.conf:/etc/nats/tls.conf:ro
      - ${NATS_TLS_DIR:?}/tls.crt:/etc/tls/tls.crt:ro
      - ${NATS_TLS_DIR:?}/tls.key:/etc/tls/tls.key:ro
