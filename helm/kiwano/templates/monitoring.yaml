{{- $monitoring := .Values.monitoring }}
{{- $admin := dict "app.kubernetes.io/component" "admin" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "kiwano.metadata" (merge (dict "suffix" "admin" "labels" $admin) .) | nindent 2 }}
spec:
  clusterIP: None
  # A pod that drains, or has lost Redis, is worth scraping too.
  publishNotReadyAddresses: true
  selector:
    {{- include "kiwano.selector" . | nindent 4 }}
  ports:
    - {name: admin, port: 9400, targetPort: admin}

{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "kiwano.metadata" (merge (dict "labels" $monitoring.serviceMonitor.labels) .) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "kiwano.selector" . | nindent 6 }}
      {{- toYaml $admin | nindent 6 }}
  endpoints:
    - port: admin
      interval: {{ $monitoring.serviceMonitor.interval }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "kiwano.job" . | quote }}}
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name]}
{{- end }}

{{- if $monitoring.prometheusRule.enabled }}
{{- $file := .Files.Get "files/alerts.yaml" | replace "job=\"kiwano\"" (printf "job=%q" (include "kiwano.job" .)) | fromYaml }}
{{- $rules := list }}
{{- range (first $file.groups).rules }}
{{- if not (has .alert $monitoring.prometheusRule.without) }}
{{- /* The operator gives an AlertmanagerConfig only the alerts that have its namespace. */}}
{{- $_ := set .labels "namespace" $.Release.Namespace }}
{{- $rules = append $rules . }}
{{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "kiwano.metadata" (merge (dict "labels" $monitoring.prometheusRule.labels) .) | nindent 2 }}
spec:
  groups:
    - name: kiwano
      rules:
        {{- toYaml $rules | nindent 8 }}
{{- end }}

{{- if $monitoring.dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
{{- $suffix := printf "dashboard-%s" (base $path | trimSuffix ".json") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kiwano.metadata" (merge (dict "suffix" $suffix) (pick $monitoring.dashboards "labels" "annotations") $) | nindent 2 }}
data:
  kiwano-{{ base $path }}: {{ $.Files.Get $path | fromJson | toJson | quote }}
{{- end }}
{{- end }}
