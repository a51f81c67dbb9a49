{{- if not .Values.redis.url }}
{{- with merge (dict "role" "redis") . }}
{{- $storage := .Values.redis.bundled.storage }}
{{- if not $storage.existingClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- /* It holds the world's objects, so an uninstall leaves it. */}}
  {{- include "kiwano.metadata" (merge (dict "annotations" (dict "helm.sh/resource-policy" "keep")) .) | nindent 2 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with $storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote $storage.size }}}
---
{{- end }}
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
      {{- $pod := deepCopy .Values.pod }}
      {{- with dig "securityContext" "runAsGroup" nil $pod }}
      {{- $_ := merge $pod.securityContext (dict "fsGroup" .) }}
      {{- end }}
      {{- include "kiwano.podBasics" (merge (dict "pod" $pod) .) | nindent 6 }}
      containers:
        - name: redis
          image: {{ quote .Values.redis.bundled.image }}
          # The dash lets it start where there is no IPv6.
          command: [redis-server, --bind, 0.0.0.0, "-::", --requirepass, $(KIWANO_REDIS_PASSWORD)]
          # A write of an object is on disk before it is acknowledged. A full Redis refuses writes, and evicts nothing.
          args: [--dir, /data, --save, "", --appendonly, "yes", --appendfsync, always, --maxmemory, {{ quote .Values.redis.bundled.maxMemory }}]
          volumeMounts:
            - {name: data, mountPath: /data}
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
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: {{ $storage.existingClaim | default (printf "%s-redis" (include "kiwano.fullname" .)) | quote }}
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
