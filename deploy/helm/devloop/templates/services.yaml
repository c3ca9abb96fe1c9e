{{- $needs := dict "pm" (list "model") "architect" (list "model" "forge") "indexer" (list "webhook") }}
{{- range $name, $service := .Values.services }}
{{- $me := list $ $name }}
{{- $groups := values (pick $.Values.settings "common") }}
{{- range get $needs $name | default list }}
{{- $groups = append $groups (get $.Values.settings .) }}
{{- end }}
{{- $env := dict "DEVLOOP_LOG_FORMAT" "json" }}
{{- $secrets := list }}
{{- range $groups }}
{{- $env = mergeOverwrite $env .env }}
{{- $secrets = append $secrets .secret | compact }}
{{- end }}
{{- $_ := set $env "DEVLOOP_STOP_SECONDS" $.Values.stopSeconds }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "devloop.metadata" $me | nindent 2 }}
spec:
  replicas: {{ $service.replicas }}
  selector:
    matchLabels: {{- include "devloop.selector" $me | nindent 6 }}
  template:
    metadata:
      labels: {{- include "devloop.selector" $me | nindent 8 }}
    spec:
      {{- include "devloop.pod" $ | nindent 6 }}
      terminationGracePeriodSeconds: {{ add $.Values.stopSeconds 10 }}
      affinity:
        podAntiAffinity: {{- include "devloop.preferApart" $me | nindent 10 }}
      containers:
        - name: {{ $name }}
          {{- include "devloop.container" $ | nindent 10 }}
          args:
            [serve, {{ $name }}, --host, 0.0.0.0, --health-port, "8080"
            {{- if eq $name "gateway" }}, --port, "3010", --require-tokens{{ end }}
            {{- if eq $name "indexer" }}, --data-dir, /data{{ end }}]
          ports:
            - {name: health, containerPort: 8080}
            {{- if eq $name "gateway" }}
            - {name: http, containerPort: 3010}
            {{- end }}
          env:
            {{- include "devloop.busEnv" $me | nindent 12 }}
            {{- range $key, $value := $env }}
            {{- /* `quote` alone would print a large number as 2e+06. */}}
            - {name: {{ quote $key }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}}
            {{- end }}
            {{- if eq $name "indexer" }}
            - {name: XDG_CACHE_HOME, value: /data/.cache}
            {{- if $.Values.claims.code }}
            - {name: DEVLOOP_CODE_DIR, value: /code}
            {{- end }}
            {{- end }}
          {{- with $secrets }}
          envFrom:
            {{- range . }}
            - secretRef: {name: {{ quote . }}}
            {{- end }}
          {{- end }}
          {{- if eq $name "gateway" }}
          # Requests keep coming for a moment after a pod is told to stop.
          lifecycle:
            preStop:
              exec: {command: [sleep, "3"]}
          {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 60
          # Patient, because drafting a large brief keeps the process busy.
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 10
            periodSeconds: 20
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
          resources: {{- toYaml $service.resources | nindent 12 }}
          volumeMounts:
            {{- include "devloop.mounts" $ | nindent 12 }}
            {{- if eq $name "indexer" }}
            - {name: projects, mountPath: /data}
            {{- if $.Values.claims.code }}
            - {name: code, mountPath: /code, readOnly: true}
            {{- end }}
            {{- end }}
      volumes:
        {{- include "devloop.volumes" $ | nindent 8 }}
        {{- if eq $name "indexer" }}
        - name: projects
          {{- with $.Values.claims.projects }}
          persistentVolumeClaim: {claimName: {{ quote . }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- with $.Values.claims.code }}
        - name: code
          persistentVolumeClaim: {claimName: {{ quote . }}, readOnly: true}
        {{- end }}
        {{- end }}
---
{{ include "devloop.budget" $me }}
{{- end }}
