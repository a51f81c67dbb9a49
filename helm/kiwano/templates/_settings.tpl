{{/* The value in force of the setting `key`. Through JSON, a million does not become 1e+06. */}}
{{- define "kiwano.setting" -}}
{{- $value := get .Values.settings .key -}}
{{- if or (kindIs "invalid" $value) (eq (toString $value) "") -}}
{{- $value = dig .key "default" "" (.Files.Get "files/settings.json" | fromJson) -}}
{{- end -}}
{{- if kindIs "string" $value }}{{ $value }}
{{- else if kindIs "slice" $value }}{{ join "," $value }}
{{- else }}{{ toJson $value }}
{{- end -}}
{{- end -}}

{{/* What shards must agree on. Those that differ in it never form one fleet. */}}
{{- define "kiwano.shape" -}}
{{ include "kiwano.setting" (merge (dict "key" "geometry") .) }}-k{{ include "kiwano.setting" (merge (dict "key" "k") .) }}
{{- end -}}

{{/* A role's plain variables: only those that it uses, so that a change restarts no other role. */}}
{{- define "kiwano.config" -}}
{{- $redis := .Values.redis -}}
KIWANO_HOST: "::"
KIWANO_PORT: "7400"
KIWANO_ADMIN_PORT: "9400"
{{- with dig "resources" "limits" "memory" "" (get .Values .role) }}
NODE_OPTIONS: {{ include "kiwano.heapFlags" . | quote }}
{{- end }}
KIWANO_REDIS: {{ $redis.url | default (printf "redis://%s-redis.%s.svc:6379" (include "kiwano.fullname" .) .Release.Namespace) | quote }}
{{- with $redis.sentinel.name }}
KIWANO_REDIS_SENTINEL_NAME: {{ quote . }}
{{- end }}
{{- with $redis.sentinel.addresses }}
KIWANO_REDIS_SENTINELS: {{ join "," . | quote }}
{{- end }}
{{- if $redis.cluster.enabled }}
KIWANO_REDIS_CLUSTER: "true"
{{- end }}
{{- with $redis.cluster.addresses }}
KIWANO_REDIS_CLUSTER_NODES: {{ join "," . | quote }}
{{- end }}
{{- with $redis.tls.serverName }}
KIWANO_REDIS_TLS_NAME: {{ quote . }}
{{- end }}
{{- if $redis.tls.existingSecret }}
KIWANO_REDIS_TLS_CA: /etc/kiwano/redis-tls/ca.crt
{{- end }}
{{- if $redis.tls.clientCertificate }}
KIWANO_REDIS_TLS_CERT: /etc/kiwano/redis-tls/tls.crt
KIWANO_REDIS_TLS_KEY: /etc/kiwano/redis-tls/tls.key
{{- end }}
{{- if .Values.fleetTls.existingSecret }}
KIWANO_FLEET_TLS_CA: /etc/kiwano/fleet-tls/ca.crt
KIWANO_FLEET_TLS_CERT: /etc/kiwano/fleet-tls/tls.crt
KIWANO_FLEET_TLS_KEY: /etc/kiwano/fleet-tls/tls.key
{{- end }}
{{- if eq .role "simulator" }}
KIWANO_SIMULATE: {{ quote .Values.simulator.behavior }}
KIWANO_WORLD_URL: {{ include "kiwano.allocatorUrl" . | quote }}
{{- end }}
{{- if and (eq .role "proxy") .Values.auth.anonymous }}
KIWANO_ANONYMOUS: "true"
{{- end }}
{{- if and (eq .role "proxy") .Values.rules.file }}
KIWANO_RULES: {{ include "kiwano.rulesFolder" . }}/{{ .Values.rules.file }}
{{- end }}
{{- range $key, $setting := .Files.Get "files/settings.json" | fromJson }}
{{- if and (hasKey $.Values.settings $key) (has $.role $setting.roles) }}
{{ $setting.variable }}: {{ include "kiwano.setting" (merge (dict "key" $key) $) | quote }}
{{- end }}
{{- end }}
{{- end -}}

{{/* Whoever has this URL reaches that proxy and no other. */}}
{{- define "kiwano.advertise" -}}
{{- if ne .role "proxy" -}}
$(POD_IP):7400
{{- else if .Values.publicUrl -}}
ws{{ .Values.publicUrl | trimPrefix "http" | trimSuffix "/" }}{{ include "kiwano.proxyPath" "$(POD_INDEX)" }}
{{- else -}}
ws://{{ include "kiwano.fullname" . }}-proxy-$(POD_INDEX).{{ .Release.Namespace }}.svc:7400
{{- end -}}
{{- end -}}
