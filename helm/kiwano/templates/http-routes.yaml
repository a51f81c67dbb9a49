{{- if .Values.httpRoute.enabled }}
{{- /* One route for each Service, since a route holds at most 16 rules. */}}
{{- range $service, $path := include "kiwano.paths" . | fromJson }}
{{- $name := printf "%s-%s" (include "kiwano.fullname" $) $service }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "kiwano.metadata" (merge (dict "suffix" $service "annotations" $.Values.httpRoute.annotations) $) | nindent 2 }}
spec:
  parentRefs:
    {{- toYaml $.Values.httpRoute.parentRefs | nindent 4 }}
  hostnames: [{{ include "kiwano.host" $ | quote }}]
  rules:
    - matches:
        - path: {type: PathPrefix, value: {{ $path }}}
      backendRefs:
        - {name: {{ $name }}, port: 7400}
      {{- if $.Values.httpRoute.timeouts }}
      # No limit: a WebSocket is one request.
      timeouts: {request: 0s}
      {{- end }}
{{- $target := dict "targetRefs" (list (dict "group" "gateway.networking.k8s.io" "kind" "HTTPRoute" "name" $name)) }}
{{- include "kiwano.policies" (merge (dict "suffix" $service "policies" $.Values.httpRoute.policies "target" $target) $) }}
{{- end }}
{{- end }}
