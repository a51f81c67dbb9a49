{{- if .Values.networkPolicy.enabled }}
{{- $members := dict "podSelector" (dict "matchLabels" (include "kiwano.selector" . | fromYaml)) }}
{{- $test := dict "podSelector" (dict "matchLabels" (include "kiwano.selector" (merge (dict "role" "test") .) | fromYaml)) }}
{{- $roles := include "kiwano.roles" . | fromJsonArray }}
{{- range $role := ternary $roles (append $roles "redis") (ne .Values.redis.url "") }}
{{- with merge (dict "role" $role) $ }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "kiwano.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ ternary 6379 7400 (eq $role "redis") }}}]
      {{- if not (has $role (list "allocator" "proxy")) }}
      from:
        {{- list $members | toYaml | nindent 8 }}
      {{- else if .Values.networkPolicy.clients }}
      from:
        {{- concat .Values.networkPolicy.clients (list $members $test) | toYaml | nindent 8 }}
      {{- end }}
    {{- if and (ne $role "redis") .Values.networkPolicy.scrapers }}
    - ports: [{port: 9400}]
      from:
        {{- toYaml .Values.networkPolicy.scrapers | nindent 8 }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
