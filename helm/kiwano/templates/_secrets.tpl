{{/*
Every secret, by its key. It comes from the Secret in `existing`, or else from the chart's own, which holds the
`given` value or a `generated` one. Without `roles`, every role gets it.
*/}}
{{- define "kiwano.secrets" -}}
{{- $auth := .Values.auth -}}
{{- $own := .Values.secrets -}}
{{- $redis := .Values.redis -}}
{{- dict
  "fleet-secret" (dict "existing" $own.existingSecret "given" $own.fleetSecret "generated" true)
  "fleet-secret-previous" (dict "existing" $own.existingSecret "given" $own.fleetSecretPrevious "optional" true)
  "api-key" (dict "existing" $own.existingSecret "given" $own.apiKey "generated" true "roles" (list "allocator" "proxy" "simulator" "test"))
  "jwt-secret" (dict "existing" $auth.existingSecret "given" $auth.jwtSecret "roles" (list "proxy"))
  "jwt-secret-previous" (dict "existing" $auth.existingSecret "given" $auth.jwtSecretPrevious "optional" true "roles" (list "proxy"))
  "jwks-url" (dict "given" $auth.jwksUrl "roles" (list "proxy"))
  "backend-url" (dict "given" .Values.backend.url "roles" (list "proxy"))
  "backend-secret" (dict "existing" .Values.backend.existingSecret "given" .Values.backend.secret "roles" (list "proxy"))
  "redis-password" (dict "existing" $redis.existingSecret "given" $redis.password "generated" (not $redis.url) "roles" (append (include "kiwano.roles" . | fromJsonArray) "redis"))
  "redis-sentinel-password" (dict "existing" (ternary $redis.existingSecret "" (ne $redis.sentinel.name "")) "given" $redis.sentinel.password "optional" true)
  | toJson -}}
{{- end -}}

{{/* Those that a role gets. */}}
{{- define "kiwano.secretsOfRole" -}}
{{- $used := dict -}}
{{- range $key, $secret := include "kiwano.secrets" . | fromJson -}}
{{- $roles := $secret.roles | default (include "kiwano.roles" $ | fromJsonArray) -}}
{{- if and (has $.role $roles) (or $secret.existing $secret.given $secret.generated) -}}
{{- $_ := set $used $key $secret -}}
{{- end -}}
{{- end -}}
{{- toJson $used -}}
{{- end -}}

{{- define "kiwano.secretEnv" -}}
{{- range $key, $secret := include "kiwano.secretsOfRole" . | fromJson }}
- name: KIWANO_{{ $key | replace "-" "_" | upper }}
  valueFrom:
    secretKeyRef:
      name: {{ $secret.existing | default (include "kiwano.fullname" $) | quote }}
      key: {{ $key }}
      optional: {{ $secret.optional | default false }}
{{- end }}
{{- end -}}

{{/* Generated values are left out: they never change, and each rendering of an install would draw others. */}}
{{- define "kiwano.secretChecksum" -}}
{{- $values := dict -}}
{{- range $key, $secret := include "kiwano.secretsOfRole" . | fromJson -}}
{{- $_ := set $values $key $secret.given -}}
{{- with $secret.existing -}}
{{- $_ := set $values $key (dig "data" $key "" (lookup "v1" "Secret" $.Release.Namespace .)) -}}
{{- if hasKey $.Values.secrets.revisions . -}}
{{- $_ := set $values (printf "revision of %s" .) (get $.Values.secrets.revisions .) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- toJson $values | sha256sum -}}
{{- end -}}
