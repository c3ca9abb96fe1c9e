{{/* These take (list $ COMPONENT). */}}

{{- define "devloop.selector" -}}
app.kubernetes.io/name: devloop
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "devloop.metadata" -}}
name: {{ (first .).Release.Name }}-{{ last . }}
labels:
  {{- include "devloop.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "devloop.budget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "devloop.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "devloop.selector" . | nindent 6 }}
{{- end }}

{{- define "devloop.apart" -}}
topologyKey: kubernetes.io/hostname
labelSelector:
  matchLabels: {{- include "devloop.selector" . | nindent 4 }}
{{- end }}

{{- define "devloop.preferApart" -}}
preferredDuringSchedulingIgnoredDuringExecution:
  - weight: 100
    podAffinityTerm: {{- include "devloop.apart" . | nindent 6 }}
{{- end }}

{{/* (list $ VARIABLE KEY) */}}
{{- define "devloop.password" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef: {name: {{ (first .).Values.existingSecret | quote }}, key: {{ last . | quote }}}
{{- end }}

{{/* (list $ CREDENTIALS PORT): every node's address, with commas between. */}}
{{- define "devloop.nodes" -}}
{{- $release := (first .).Release }}
{{- range $node := until 3 }}
{{- if $node }},{{ end }}nats://{{ index $ 1 }}@{{ $release.Name }}-nats-{{ $node }}.{{ $release.Name }}-nats.{{ $release.Namespace }}.svc:{{ last $ }}
{{- end }}
{{- end }}

{{/* These take $. */}}

{{- define "devloop.pod" -}}
automountServiceAccountToken: false
# Kubernetes would make variables such as DEVLOOP_GATEWAY_PORT, which look like settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "devloop.confined" -}}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
{{- end }}
