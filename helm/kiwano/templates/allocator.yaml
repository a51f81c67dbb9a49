{{- with merge (dict "role" "allocator") . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.allocator.replicas }}
  {{- include "kiwano.surge" . | nindent 2 }}
  {{- include "kiwano.pods" . | nindent 2 }}
{{- end }}
