# Traces go on to Jaeger. Metrics wait for Prometheus at :8889/metrics.
receivers:
  otlp:
    protocols:
      http: {endpoint: "0.0.0.0:4318"}
processors:
  batch:
exporters:
  otlp_http: {endpoint: "http://jaeger:4318"}
  prometheus: {endpoint: "0.0.0.0:8889"}
service:
  pipelines:
    traces: {receivers: [otlp], processors: [batch], exporters: [otlp_http]}
    metrics: {receivers: [otlp], processors: [batch], exporters: [prometheus]}
