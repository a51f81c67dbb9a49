{{- /*
The shape is in the name, so a change of k or geometry replaces the Deployment, in an upgrade and a rollback alike.
A roll would never end: new shards do not join while an old one runs.
*/ -}}
{{- $shape := include "kiwano.shape" . }}
{{- $scaling := .Values.shard.autoscaling }}
{{- with merge (dict "role" "shard" "suffix" (printf "shard-%s" $shape) "podLabels" (dict "kiwano-shape" $shape)) . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  {{- if not $scaling.enabled }}
  replicas: {{ .Values.shard.replicas }}
  {{- end }}
  {{- include "kiwano.surge" . | nindent 2 }}
  {{- include "kiwano.pods" . | nindent 2 }}
{{- if $scaling.enabled }}
{{- $active := printf "max(kiwano_allocator_shards{job=%q,status=\"active\"})" (include "kiwano.job" .) }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  scaleTargetRef: {name: {{ include "kiwano.fullname" . }}-{{ .suffix }}}
  minReplicaCount: {{ .Values.shard.replicas }}
  maxReplicaCount: {{ .Values.shard.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        {{- include "kiwano.slowScaleDown" . | nindent 8 }}
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: {{ quote $scaling.prometheusUrl }}
        # The pods wanted. Kubernetes ignores a difference of up to 10%, so the idle ones must grow with the fleet.
        query: {{ printf "%s + clamp_min(ceil(%s / 4), %d)" $active $active (int $scaling.minIdle) | quote }}
        threshold: "1"
        # Without data, keep the pods that there are.
        ignoreNullValues: "false"
{{- end }}
{{- end }}
