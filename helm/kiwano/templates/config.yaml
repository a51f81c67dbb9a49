{{- range $role := include "kiwano.roles" $ | fromJsonArray }}
{{- with merge (dict "role" $role) $ }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
data:
  {{- include "kiwano.config" . | nindent 2 }}
---
{{- end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kiwano.metadata" (merge (dict "suffix" "fleet") .) | nindent 2 }}
data:
  routes: {{ .Values.proxy.maxReplicas | int | quote }}
  shape: {{ include "kiwano.shape" . | quote }}
