{{- if not .Values.redis.url }}
{{- with merge (dict "role" "redis") . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  replicas: 1
  # Two at once would split the fleet.
  strategy: {type: Recreate}
  selector:
    matchLabels:
      {{- include "kiwano.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "kiwano.selector" . | nindent 8 }}
      annotations:
        checksum/secrets: {{ include "kiwano.secretChecksum" . | quote }}
    spec:
      {{- include "kiwano.podBasics" . | nindent 6 }}
      containers:
        - name: redis
          image: {{ quote .Values.redis.bundled.image }}
          # The fleet restores all that it keeps here, so nothing is saved.
          command: [redis-server, --bind, 0.0.0.0, --save, "", --requirepass, $(KIWANO_REDIS_PASSWORD)]
          env:
            {{- include "kiwano.secretEnv" . | trim | nindent 12 }}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 2
          livenessProbe:
            tcpSocket: {port: redis}
          resources:
            {{- toYaml .Values.redis.bundled.resources | nindent 12 }}
          {{- include "kiwano.containerSecurity" . | nindent 10 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "kiwano.selector" . | nindent 4 }}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
{{- end }}
{{- end }}
