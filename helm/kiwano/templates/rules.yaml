{{- with .Values.rules.files }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kiwano.metadata" (merge (dict "suffix" "rules") $) | nindent 2 }}
data:
  {{- range $name, $text := . }}
  {{ quote $name }}: {{ toJson $text }}
  {{- end }}
{{- end }}
