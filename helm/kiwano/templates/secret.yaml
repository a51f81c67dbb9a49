{{- $kept := dig "data" dict (lookup "v1" "Secret" .Release.Namespace (include "kiwano.fullname" .)) }}
{{- $data := dict }}
{{- range $key, $secret := include "kiwano.secrets" . | fromJson }}
{{- if $secret.given }}
{{- $_ := set $data $key (b64enc $secret.given) }}
{{- else if and $secret.generated (not $secret.existing) }}
{{- $_ := set $data $key (get $kept $key | default (randAlphaNum 43 | b64enc)) }}
{{- end }}
{{- end }}
{{- if $data }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}
