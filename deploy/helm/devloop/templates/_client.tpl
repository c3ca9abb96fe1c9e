{{/* What every container of DevLoop's own image has. */}}

{{- define "devloop.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
{{ include "devloop.confined" . }}
{{- end }}

{{/* (list $ USER) */}}
{{- define "devloop.busEnv" -}}
{{- $tls := (first .).Values.nats.tls -}}
- {name: DEVLOOP_NATS_URL, value: {{ include "devloop.nodes" (append . 4222) | quote }}}
{{ include "devloop.password" (list (first .) "DEVLOOP_NATS_PASSWORD" (printf "NATS_%s_PASSWORD" (upper (last .)))) }}
- {name: DEVLOOP_NATS_REPLICAS, value: "3"}
{{- if $tls.secret }}
- {name: DEVLOOP_NATS_CA, value: /etc/tls/ca.crt}
{{- end }}
{{- if $tls.clientSecret }}
- {name: DEVLOOP_NATS_CERT, value: /etc/tls/tls.crt}
- {name: DEVLOOP_NATS_KEY, value: /etc/tls/tls.key}
{{- end }}
{{- end }}

{{- define "devloop.mounts" -}}
- {name: tmp, mountPath: /tmp}
{{- if .Values.nats.tls.secret }}
- {name: tls, mountPath: /etc/tls, readOnly: true}
{{- end }}
{{- end }}

{{- define "devloop.volumes" -}}
- {name: tmp, emptyDir: {}}
{{- with .Values.nats.tls.secret }}
- name: tls
  projected:
    sources:
      - secret: {name: {{ quote . }}, items: [{key: ca.crt, path: ca.crt}]}
      {{- with $.Values.nats.tls.clientSecret }}
      - secret: {name: {{ quote . }}, items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]}
      {{- end }}
{{- end }}
{{- end }}
