{{- if .Values.httpRoute.enabled }}
{{- /* One route for each Service, since a route holds at most 16 rules. */}}
{{- $paths := dict "allocator" "/" }}
{{- range $index := until (int .Values.proxy.maxReplicas) }}
{{- $_ := set $paths (printf "proxy-%d" $index) (include "kiwano.proxyPath" $index) }}
{{- end }}
{{- range $service, $path := $paths }}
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
        - {name: {{ include "kiwano.fullname" $ }}-{{ $service }}, port: 7400}
      # No limit: a WebSocket is one request.
      timeouts: {request: 0s}
{{- end }}
{{- end }}
