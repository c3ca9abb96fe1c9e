{{- $me := list $ "admin" -}}
# For tokens, backups and restores. It is scaled up only while it is needed, since it holds the admin's password.
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "devloop.metadata" $me | nindent 2 }}
spec:
  replicas: 0
  selector:
    matchLabels: {{- include "devloop.selector" $me | nindent 6 }}
  template:
    metadata:
      labels: {{- include "devloop.selector" $me | nindent 8 }}
    spec:
      {{- include "devloop.pod" $ | nindent 6 }}
      terminationGracePeriodSeconds: 1
      containers:
        - name: admin
          {{- include "devloop.container" $ | nindent 10 }}
          command: [sleep, infinity]
          env: {{- include "devloop.busEnv" $me | nindent 12 }}
          volumeMounts: {{- include "devloop.mounts" $ | nindent 12 }}
      volumes: {{- include "devloop.volumes" $ | nindent 8 }}
