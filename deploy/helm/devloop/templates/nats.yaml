{{- $me := list $ "nats" }}
{{- $nats := .Values.nats }}
{{- $passwords := dict }}
{{- range concat (keys .Values.services) (list "admin" "route") }}
{{- $key := printf "NATS_%s_PASSWORD" (upper .) }}
{{- $_ := set $passwords $key $key }}
{{- end }}
{{- range $place, $one := $nats.subscribers }}
{{- $_ := set $passwords (printf "NATS_SUBSCRIBER_%d" $place) .passwordKey }}
{{- end -}}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "devloop.metadata" $me | nindent 2 }}
spec:
  replicas: 3
  serviceName: {{ .Release.Name }}-nats
  # No node is ready until two have met.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "devloop.selector" $me | nindent 6 }}
  template:
    metadata:
      labels: {{- include "devloop.selector" $me | nindent 8 }}
      annotations:
        checksum/config: {{ include (print $.Template.BasePath "/nats-config.yaml") $ | sha256sum | quote }}
    spec:
      {{- include "devloop.pod" $ | nindent 6 }}
      terminationGracePeriodSeconds: 60
      affinity:
        podAntiAffinity:
          {{- if eq $nats.antiAffinity "required" }}
          requiredDuringSchedulingIgnoredDuringExecution:
            - {{- include "devloop.apart" $me | nindent 14 }}
          {{- else }}
          {{- include "devloop.preferApart" $me | nindent 10 }}
          {{- end }}
      containers:
        - name: nats
          image: {{ quote $nats.image }}
          {{- include "devloop.confined" $ | nindent 10 }}
          # NATS would let anyone in as a user whose password is empty, and the chart cannot see inside the Secret.
          command:
            - sh
            - -c
            - |
              check() {
                case $2 in "" | *[!A-Za-z0-9_-]*)
                  echo "$1 in the Secret must be letters, digits, - and _, and not empty." >&2
                  exit 1
                esac
              }
              {{- range $variable, $key := $passwords }}
              check {{ $key }} "$RAW_{{ $variable }}"
              {{- end }}
              exec nats-server --config "/etc/nats/server.conf"
          ports:
            - {name: client, containerPort: 4222}
            - {name: route, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          env:
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            # NATS parses a variable as configuration: without quotes, text that starts with digits is a bad number.
            - {name: POD_NAME, value: "'$(POD)'"}
            {{- range $variable, $key := $passwords }}
            {{- include "devloop.password" (list $ (print "RAW_" $variable) $key) | nindent 12 }}
            - {name: {{ $variable }}, value: "'$(RAW_{{ $variable }})'"}
            {{- end }}
            # The account's limit counts all three copies. It is met first: at a node's own, the cluster loses its leader.
            - {name: NATS_MAX_STORE, value: "{{ div (mul $.Values.nats.storageGi 1024 3 4) 5 }}MB"}
            - name: NATS_ROUTES
              value: "['{{ include "devloop.nodes" (list $ "route:$(RAW_NATS_ROUTE_PASSWORD)" 6222) | replace "," "', '" }}']"
          # The whole check, so that a rolling update waits until this node has caught up with every stream.
          startupProbe:
            httpGet: {path: /healthz, port: monitor}
            timeoutSeconds: 5
            periodSeconds: 5
            failureThreshold: 360
          # A full disk turns JetStream off until a restart. A lost quorum, which no restart mends, does not fail this.
          livenessProbe:
            httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: "/healthz?js-server-only=true", port: monitor}
            timeoutSeconds: 5
          resources: {{- toYaml $nats.resources | nindent 12 }}
          volumeMounts:
            - {name: bus, mountPath: /data}
            - {name: config, mountPath: /etc/nats, readOnly: true}
            {{- if $nats.tls.secret }}
            - {name: tls, mountPath: /etc/tls, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ .Release.Name }}-nats}}
        {{- with $nats.tls.secret }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
  volumeClaimTemplates:
    - metadata: {name: bus}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $nats.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ int $nats.storageGi }}Gi}
---
apiVersion: v1
kind: Service
metadata: {{- include "devloop.metadata" $me | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "devloop.selector" $me | nindent 4 }}
  ports:
    - {name: client, port: 4222, targetPort: client}
    - {name: route, port: 6222, targetPort: route}
---
{{ include "devloop.budget" $me }}
---
# The monitoring port has no password, so no pod may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "devloop.metadata" $me | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "devloop.selector" $me | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 6222}]
      from:
        - podSelector:
            matchLabels: {{- include "devloop.selector" $me | nindent 14 }}
    - ports: [{port: 4222}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: devloop, app.kubernetes.io/instance: {{ quote .Release.Name }}}
        {{- with $nats.clientsFrom }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
