{{/* Templates about one role take the top context with `role` added. */}}

{{/* Short enough for the longest suffix, and for a StatefulSet's revision label. */}}
{{- define "kiwano.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-kiwano" .Release.Name) (contains "kiwano" .Release.Name) -}}
{{- $name = .Values.fullnameOverride | default $name -}}
{{- if gt (len $name) 32 -}}
{{- $name = printf "%s-%s" (trunc 25 $name | trimSuffix "-") (sha256sum $name | trunc 6) -}}
{{- end -}}
{{- $name | replace "." "-" -}}
{{- end -}}

{{- define "kiwano.labels" -}}
{{ include "kiwano.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* The roles that this release runs, as JSON. */}}
{{- define "kiwano.roles" -}}
{{- $roles := list "allocator" "proxy" "dispatcher" "shard" -}}
{{- range list "arbiter" "simulator" }}{{ if (get $.Values .).enabled }}{{ $roles = append $roles . }}{{ end }}{{ end -}}
{{- toJson $roles -}}
{{- end -}}

{{/* Without a role it selects all roles. Redis and the test are no members, so they have names of their own. */}}
{{- define "kiwano.selector" -}}
app.kubernetes.io/name: kiwano{{ if has .role (list "redis" "test") }}-{{ .role }}{{ end }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- with .role }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end -}}

{{/* The name is the release's, then `suffix` or else the role. */}}
{{- define "kiwano.metadata" -}}
name: {{ list (include "kiwano.fullname" .) (.suffix | default .role) | compact | join "-" }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "kiwano.labels" . | nindent 2 }}
  {{- with .labels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with .annotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}

{{- define "kiwano.image" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end -}}

{{/* The `job` label of this fleet's metrics. */}}
{{- define "kiwano.job" -}}
{{ .Release.Namespace }}/{{ .Release.Name }}
{{- end -}}

{{- define "kiwano.host" -}}
{{ regexReplaceAll ":\\d+$" (urlParse .Values.publicUrl).host "" }}
{{- end -}}

{{/* Takes an ordinal. With the last part, no proxy's path is a prefix of another's. */}}
{{- define "kiwano.proxyPath" -}}
/proxy/{{ . }}/ws
{{- end -}}

{{- define "kiwano.allocatorUrl" -}}
{{ .Values.publicUrl | trimSuffix "/" | default (printf "http://%s-allocator.%s.svc:7400" (include "kiwano.fullname" .) .Release.Namespace) }}
{{- end -}}
