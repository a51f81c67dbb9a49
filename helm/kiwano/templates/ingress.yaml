{{- if .Values.ingress.enabled }}
{{- $name := include "kiwano.fullname" . }}
{{- $seconds := .Values.ingress.idleTimeoutSeconds | int | toString }}
{{- $timeouts := dict
  "nginx.ingress.kubernetes.io/proxy-read-timeout" $seconds
  "nginx.ingress.kubernetes.io/proxy-send-timeout" $seconds
  "haproxy.org/timeout-tunnel" (printf "%ss" $seconds)
  "haproxy-ingress.github.io/timeout-tunnel" (printf "%ss" $seconds) }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "kiwano.metadata" (merge (dict "annotations" (mergeOverwrite $timeouts .Values.ingress.annotations)) .) | nindent 2 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ include "kiwano.host" $ | quote }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ include "kiwano.host" . | quote }}
      http:
        paths:
          {{- range $index := until (int .Values.proxy.maxReplicas) }}
          - path: {{ include "kiwano.proxyPath" $index }}
            pathType: Prefix
            backend:
              service: {name: {{ $name }}-proxy-{{ $index }}, port: {number: 7400}}
          {{- end }}
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $name }}-allocator, port: {number: 7400}}
{{- end }}
