{{/* Inside the package's folder in the image, so that rules can import kiwano/server. */}}
{{- define "kiwano.rulesFolder" -}}
/app/rules
{{- end -}}

{{/* The source of the proxies' volume `rules`. */}}
{{- define "kiwano.rulesVolume" -}}
{{- if .Values.rules.image -}}
emptyDir: {}
{{- else -}}
configMap: {name: {{ .Values.rules.existingConfigMap | default (printf "%s-rules" (include "kiwano.fullname" .)) | quote }}}
{{- end -}}
{{- end -}}

{{/* A proxy reads its rules once, so a change must replace it. A new image does so by its name. */}}
{{- define "kiwano.rulesChecksum" -}}
{{- $files := .Values.rules.files -}}
{{- with .Values.rules.existingConfigMap -}}
{{- $files = pick (lookup "v1" "ConfigMap" $.Release.Namespace .) "data" "binaryData" -}}
{{- end -}}
{{- toJson $files | sha256sum -}}
{{- end -}}

{{/* Kubernetes 1.30 cannot mount an image as a volume. */}}
{{- define "kiwano.copyRules" -}}
- name: copy-rules
  image: {{ quote .Values.rules.image }}
  imagePullPolicy: {{ .Values.image.pullPolicy }}
  command: [cp, -R, /rules/., {{ include "kiwano.rulesFolder" . }}]
  volumeMounts:
    - {name: rules, mountPath: {{ include "kiwano.rulesFolder" . }}}
  resources:
    {{- toYaml .Values.proxy.resources | nindent 4 }}
  {{- include "kiwano.containerSecurity" . | nindent 2 }}
{{- end -}}
