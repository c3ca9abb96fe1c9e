{{- $nats := .Values.nats -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "devloop.metadata" (list $ "nats") | nindent 2 }}
data:
  server.conf: |
    server_name: $POD_NAME
    listen: "0.0.0.0:4222"
    http: "0.0.0.0:8222"

    jetstream {
      store_dir: "/data"
      sync_interval: always
      max_file_store: {{ div (mul $nats.storageGi 1024 9) 10 }}MB
    }

    cluster {
      name: devloop
      listen: "0.0.0.0:6222"
      # Clients know every node by name. An advertised address would not match the certificate.
      no_advertise: true
      authorization {user: route, password: $NATS_ROUTE_PASSWORD}
      routes: $NATS_ROUTES
      {{- if $nats.tls.secret }}
      tls {cert_file: "/etc/tls/tls.crt", key_file: "/etc/tls/tls.key", ca_file: "/etc/tls/ca.crt"}
      {{- end }}
    }
    {{- if $nats.tls.secret }}

    tls {
      cert_file: "/etc/tls/tls.crt"
      key_file: "/etc/tls/tls.key"
      ca_file: "/etc/tls/ca.crt"
      verify: {{ not (empty $nats.tls.clientSecret) }}
    }
    {{- end }}

    include "accounts.conf"
  accounts.conf: | {{- .Files.Get "files/accounts.conf" | nindent 4 }}
  subscribers.conf: |
    # From nats.subscribers.
    {{- range $place, $one := $nats.subscribers }}
    "outside-{{ .name }}" {
      users: [{user: "{{ .name }}", password: $NATS_SUBSCRIBER_{{ $place }}}]
      imports: [
        {stream: {account: DEVLOOP, subject: "devloop.events.{{ .company }}.>"}}
        {{- if .units }}
        {service: {account: DEVLOOP, subject: "devloop.units.{{ .company }}.>"}}
        {{- end }}
      ]
    }
    {{- end }}
