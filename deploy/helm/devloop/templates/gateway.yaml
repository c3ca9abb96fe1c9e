{{- $me := list $ "gateway" -}}
apiVersion: v1
kind: Service
metadata: {{- include "devloop.metadata" $me | nindent 2 }}
spec:
  selector: {{- include "devloop.selector" $me | nindent 4 }}
  ports:
    - {name: http, port: 3010, targetPort: http}
{{- if .Values.ingress.host }}
{{- with .Values.ingress }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "devloop.metadata" $me | nindent 2 }}
  annotations: {{- toYaml .annotations | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }}}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $.Release.Name }}-gateway, port: {name: http}}
{{- end }}
{{- end }}
