{{- $service := .Values.service }}
{{- range $suffix, $_ := include "kiwano.paths" . | fromJson }}
{{- $name := printf "%s-%s" (include "kiwano.fullname" $) $suffix }}
{{- with merge (dict "role" (splitList "-" $suffix | first) "suffix" $suffix) $ }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "kiwano.metadata" (merge (dict "annotations" $service.annotations) .) | nindent 2 }}
spec:
  {{- with $service.ipFamilyPolicy }}
  ipFamilyPolicy: {{ . }}
  {{- end }}
  {{- if eq .role "proxy" }}
  # The allocator decides who comes here. A draining proxy must stay listed, or an ingress may cut its clients.
  publishNotReadyAddresses: true
  selector:
    statefulset.kubernetes.io/pod-name: {{ $name }}
  {{- else }}
  selector:
    {{- include "kiwano.selector" . | nindent 4 }}
  {{- end }}
  ports:
    - name: http
      port: 7400
      targetPort: main
      {{- with and (eq .role "proxy") .Values.httpRoute.enabled .Values.httpRoute.appProtocol }}
      appProtocol: {{ quote . }}
      {{- end }}
{{- $target := dict "targetRef" (dict "group" "" "kind" "Service" "name" $name) }}
{{- include "kiwano.policies" (merge (dict "policies" $service.policies "target" $target) .) }}
{{- end }}
{{- end }}
