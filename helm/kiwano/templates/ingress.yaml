{{- if .Values.ingress.enabled }}
{{- $ingress := .Values.ingress }}
{{- $name := include "kiwano.fullname" . }}
{{- $seconds := $ingress.idleTimeoutSeconds | int | toString }}
{{- $timeouts := dict
  "nginx.ingress.kubernetes.io/proxy-read-timeout" $seconds
  "nginx.ingress.kubernetes.io/proxy-send-timeout" $seconds
  "haproxy-ingress.github.io/timeout-tunnel" (printf "%ss" $seconds) }}
{{- $annotations := mergeOverwrite $timeouts $ingress.annotations }}
{{- $proxies := int .Values.proxy.maxReplicas }}
{{- $perHost := int $ingress.proxiesPerHost | default $proxies }}
{{- range $number, $first := untilStep 0 $proxies $perHost }}
{{- $host := include "kiwano.host" $ }}
{{- if $number }}{{ $host = include "kiwano.numberedHost" (merge (dict "url" $host "number" $number) $) }}{{ end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "kiwano.metadata" (merge (dict "suffix" $number "annotations" $annotations) $) | nindent 2 }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          {{- range $index := untilStep $first (min (add $first $perHost) $proxies | int) 1 }}
          - path: {{ include "kiwano.proxyPath" $index }}
            pathType: Prefix
            backend:
              service: {name: {{ $name }}-proxy-{{ $index }}, port: {number: 7400}}
          {{- end }}
          {{- if not $number }}
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $name }}-allocator, port: {number: 7400}}
          {{- end }}
{{- end }}
{{- end }}
