{{- if .Values.simulator.enabled }}
{{- with merge (dict "role" "simulator") . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.simulator.replicas }}
  {{- include "kiwano.surge" . | nindent 2 }}
  {{- include "kiwano.pods" . | nindent 2 }}
{{- end }}
{{- end }}
