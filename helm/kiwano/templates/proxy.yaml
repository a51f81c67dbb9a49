{{- with merge (dict "role" "proxy") . }}
{{- $name := printf "%s-proxy" (include "kiwano.fullname" .) }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.proxy.autoscaling.enabled }}
  replicas: {{ .Values.proxy.replicas }}
  {{- end }}
  serviceName: {{ include "kiwano.fullname" . }}-admin
  # This is about scaling. An update still takes one pod at a time.
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate}
  {{- include "kiwano.pods" . | nindent 2 }}
{{- if .Values.proxy.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: {{ $name }}}
  minReplicas: {{ .Values.proxy.replicas }}
  maxReplicas: {{ .Values.proxy.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .Values.proxy.autoscaling.targetCpuPercent }}}
  behavior:
    {{- include "kiwano.slowScaleDown" . | nindent 4 }}
{{- end }}
{{- end }}
