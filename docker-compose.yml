# DevLoop on one machine. docs/deploy.md has the steps, and .env.example the settings.
name: devloop

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  user: "10001:10001"
  restart: unless-stopped
  logging: {driver: local}

x-devloop: &devloop
  <<: *confined
  image: devloop:0.1.0
  # The gateway builds it. A stranger's image of the same name must never stand in.
  pull_policy: never
  init: true
  depends_on:
    nats: {condition: service_healthy}

x-service: &service
  <<: *devloop
  tmpfs: [/tmp]
  # The parts of a duration add up, so this is always ten seconds more than jobs are given.
  stop_grace_period: ${DEVLOOP_STOP_SECONDS:-20}s10s
  healthcheck:
    test: [CMD, curl, -fsS, -m, "3", --noproxy, "*", "http://127.0.0.1:8080/readyz"]
    interval: 10s
    timeout: 5s
    start_period: 60s

# A setting with no value is passed on if .env or the shell has it.
x-settings: &settings
  DEVLOOP_LOG_FORMAT: json
  DEVLOOP_LOG_LEVEL:
  DEVLOOP_STOP_SECONDS: ${DEVLOOP_STOP_SECONDS:-20}
  DEVLOOP_ACK_WAIT:
  OTEL_EXPORTER_OTLP_ENDPOINT:
  OTEL_EXPORTER_OTLP_HEADERS:

x-model: &model
  DEVLOOP_ENGINE:
  DEVLOOP_MODEL:
  DEVLOOP_EFFORT:
  DEVLOOP_INPUT_PRICE:
  DEVLOOP_OUTPUT_PRICE:
  DEVLOOP_MODEL_CONCURRENCY:
  DEVLOOP_TOKEN_BUDGET:
  DEVLOOP_COST_BUDGET:
  DEVLOOP_OPENAI_URL:
  DEVLOOP_OPENAI_KEY:
  ANTHROPIC_API_KEY:

services:
  gateway:
    <<: *service
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [serve, gateway, --host, 0.0.0.0, --health-port, "8080", --port, "3010", --require-tokens]
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:3010}:3010"]
    environment:
      <<: *settings
      DEVLOOP_NATS_URL: nats://gateway@nats:4222
      DEVLOOP_NATS_PASSWORD: ${NATS_GATEWAY_PASSWORD:?.env.example says how to make the passwords}

  pm:
    <<: *service
    command: [serve, pm, --health-port, "8080"]
    environment:
      <<: [*settings, *model]
      DEVLOOP_NATS_URL: nats://pm@nats:4222
      DEVLOOP_NATS_PASSWORD: ${NATS_PM_PASSWORD:?.env.example says how to make the passwords}
      DEVLOOP_IDLE_DAYS:

  architect:
    <<: *service
    command: [serve, architect, --health-port, "8080"]
    environment:
      <<: [*settings, *model]
      DEVLOOP_NATS_URL: nats://architect@nats:4222
      DEVLOOP_NATS_PASSWORD: ${NATS_ARCHITECT_PASSWORD:?.env.example says how to make the passwords}
      DEVLOOP_FORGE_URL:
      DEVLOOP_FORGE_TOKEN:
      DEVLOOP_FORGE_KIND:
      DEVLOOP_FORGE_BASE:
      DEVLOOP_FORGE_PROJECTS:
      DEVLOOP_FORGE_ROOT:
      DEVLOOP_FORGES:
      DEVLOOP_PULL_REQUEST_POLL:

  validator:
    <<: *service
    command: [serve, validator, --health-port, "8080"]
    environment:
      <<: *settings
      DEVLOOP_NATS_URL: nats://validator@nats:4222
      DEVLOOP_NATS_PASSWORD: ${NATS_VALIDATOR_PASSWORD:?.env.example says how to make the passwords}

  indexer:
    <<: *service
    command: [serve, indexer, --health-port, "8080", --data-dir, /data]
    volumes:
      - projects:/data
      - ${CODE_DIR:-code}:/code:ro
    environment:
      <<: *settings
      DEVLOOP_NATS_URL: nats://indexer@nats:4222
      DEVLOOP_NATS_PASSWORD: ${NATS_INDEXER_PASSWORD:?.env.example says how to make the passwords}
      DEVLOOP_CODE_DIR: /code
      XDG_CACHE_HOME: /data/.cache
      DEVLOOP_WEBHOOK_URL:
      DEVLOOP_WEBHOOK_SECRET:
      DEVLOOP_WEBHOOK_COMPANY:
      DEVLOOP_WEBHOOKS:

  # Runs one command and ends: docker compose run --rm admin token list
  admin:
    <<: *devloop
    profiles: [admin]
    restart: "no"
    # Its output is a token or a backup, which no log may keep.
    logging: {driver: none}
    # A backup passes through it, so it is on disk and not in memory.
    volumes: [/tmp]
    environment:
      DEVLOOP_NATS_URL: nats://admin@nats:4222
      DEVLOOP_NATS_PASSWORD: ${NATS_ADMIN_PASSWORD:?.env.example says how to make the passwords}

  nats:
    <<: *confined
    image: &nats nats:2.10.27-alpine
    command: [nats-server, --config, /etc/nats/server.conf]
    stop_grace_period: 30s
    depends_on:
      nats-volume: {condition: service_completed_successfully}
    volumes:
      - bus:/data
      - ./deploy/nats/server.conf:/etc/nats/server.conf:ro
      - ./deploy/helm/devloop/files/accounts.conf:/etc/nats/accounts.conf:ro
      - ${NATS_SUBSCRIBERS:-./deploy/nats/no-subscribers.conf}:/etc/nats/subscribers.conf:ro
    # NATS parses a variable as configuration: without the quotes, a password that starts with digits is a bad number.
    environment:
      NATS_MAX_STORE: ${NATS_MAX_STORE:-10GB}
      NATS_ADMIN_PASSWORD: "'${NATS_ADMIN_PASSWORD:?}'"
      NATS_GATEWAY_PASSWORD: "'${NATS_GATEWAY_PASSWORD:?}'"
      NATS_PM_PASSWORD: "'${NATS_PM_PASSWORD:?}'"
      NATS_ARCHITECT_PASSWORD: "'${NATS_ARCHITECT_PASSWORD:?}'"
      NATS_VALIDATOR_PASSWORD: "'${NATS_VALIDATOR_PASSWORD:?}'"
      NATS_INDEXER_PASSWORD: "'${NATS_INDEXER_PASSWORD:?}'"
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s
      timeout: 5s
      start_period: 5m

  # The official image has no user of its own, so a new volume would be root's.
  nats-volume:
    <<: *confined
    image: *nats
    command: [chown, "10001:10001", /data]
    user: "0:0"
    cap_add: [CHOWN]
    network_mode: none
    restart: "no"
    volumes: ["bus:/data"]

  collector:
    <<: *confined
    profiles: [monitoring]
    image: otel/opentelemetry-collector-contrib:0.156.0
    command: [--config, /etc/collector.yaml]
    volumes: ["./deploy/collector.yaml:/etc/collector.yaml:ro"]
    ports: ["127.0.0.1:8889:8889"]

  jaeger:
    <<: *confined
    profiles: [monitoring]
    image: jaegertracing/jaeger:2.13.0
    ports: ["127.0.0.1:16686:16686"]

volumes:
  bus:
  projects:
  code:
