{{- if .Values.arbiter.enabled }}
{{- with merge (dict "role" "arbiter") . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.arbiter.replicas }}
  {{- include "kiwano.surge" . | nindent 2 }}
  {{- include "kiwano.pods" . | nindent 2 }}
{{- end }}
{{- end }}
