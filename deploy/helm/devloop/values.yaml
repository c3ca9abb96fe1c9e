image:
  # Required: where you pushed the image that deploy/Dockerfile builds.
  repository: ""
  # By default, the chart's appVersion.
  tag: ""
  pullSecrets: []

# Required: a Secret with NATS_{ADMIN,GATEWAY,PM,ARCHITECT,VALIDATOR,INDEXER,ROUTE}_PASSWORD.
existingSecret: ""

# How long jobs may finish after SIGTERM. Pods get ten seconds more.
stopSeconds: 20

# Each group is given only to the services that need it: `env` as it stands, and every key of the Secret `secret`.
settings:
  common: {env: {}, secret: ""}   # every service: DEVLOOP_LOG_LEVEL, OTEL_EXPORTER_OTLP_ENDPOINT
  model: {env: {}, secret: ""}    # the PM and the Architect: DEVLOOP_ENGINE, ANTHROPIC_API_KEY
  forge: {env: {}, secret: ""}    # the Architect: DEVLOOP_FORGE_*
  webhook: {env: {}, secret: ""}  # the indexer: DEVLOOP_WEBHOOK_*

services:
  gateway:
    replicas: 2
    resources: &resources
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 2Gi}
  pm: {replicas: 2, resources: *resources}
  architect: {replicas: 2, resources: *resources}
  validator: {replicas: 2, resources: *resources}
  indexer: {replicas: 2, resources: *resources}

# Names of existing PersistentVolumeClaims, which every indexer must be able to mount.
claims:
  # The folder mirror. Without it, each indexer rebuilds its own when it starts.
  projects: ""
  # Repositories that may be linked, as COMPANY/NAME.
  code: ""

ingress:
  # With a host, the gateway gets an Ingress.
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

nats:
  # Not 2.10, on which a new cluster sometimes leaves a node out.
  image: nats:2.15.1-alpine
  # Each node's volume. The bus refuses writes at four fifths of it.
  storageGi: 10
  storageClass: ""
  # `required` needs three machines. With `preferred`, the loss of one may stop the bus.
  antiAffinity: required
  resources:
    requests: {cpu: 250m, memory: 512Mi}
  tls:
    # A Secret with ca.crt, tls.crt and tls.key for *.RELEASE-nats.NAMESPACE.svc, good as a server's and a client's.
    secret: ""
    # A Secret with tls.crt and tls.key from the same authority. With it, every client must show a certificate.
    clientSecret: ""
  # Such as {name: acme-ci, company: acme, units: true, passwordKey: ACME_CI_PASSWORD}. The key is in existingSecret.
  subscribers: []
  # NetworkPolicy peers that may reach the bus, beside this release's pods.
  clientsFrom: []
