{{- if .Values.disruptionBudgets.enabled }}
{{- range $role := include "kiwano.roles" $ | fromJsonArray }}
{{- with merge (dict "role" $role) $ }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "kiwano.selector" . | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
