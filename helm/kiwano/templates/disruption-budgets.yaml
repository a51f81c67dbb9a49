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
    {{- if and (eq $role "proxy") (not .Values.redis.url) }}
    # A proxy needs Redis to hand its clients over, so the two are never evicted together.
    matchLabels:
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [kiwano, kiwano-redis]}
      - {key: app.kubernetes.io/component, operator: In, values: [proxy, redis]}
    {{- else }}
    matchLabels:
      {{- include "kiwano.selector" . | nindent 6 }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
