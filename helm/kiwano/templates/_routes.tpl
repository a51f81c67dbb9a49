{{/* The path of each Service that clients reach, by the end of its name, as JSON. */}}
{{- define "kiwano.paths" -}}
{{- $paths := dict "allocator" "/" -}}
{{- range $index := until (int .Values.proxy.maxReplicas) -}}
{{- $_ := set $paths (printf "proxy-%d" $index) (include "kiwano.proxyPath" $index) -}}
{{- end -}}
{{- toJson $paths -}}
{{- end -}}

{{/* `url`, or a bare host, with `number` after the host's first label. One wildcard certificate covers all such hosts. */}}
{{- define "kiwano.numberedHost" -}}
{{- $first := include "kiwano.host" . | splitList "." | first -}}
{{- $parts := regexSplit "://" .url 2 -}}
{{- append (initial $parts) (printf "%s-%v%s" $first .number (last $parts | trimPrefix $first)) | join "://" -}}
{{- end -}}

{{/*
The arguments of a role's container. A proxy's host follows from its ordinal by a division, which Kubernetes cannot
do in a variable.
*/}}
{{- define "kiwano.command" -}}
{{- if and (eq .role "proxy") .Values.ingress.proxiesPerHost -}}
{{- $url := include "kiwano.advertise" . | replace "$(POD_INDEX)" "${POD_INDEX}" -}}
command:
  - sh
  - -c
  - |
    number=$((POD_INDEX / {{ int .Values.ingress.proxiesPerHost }}))
    [ "$number" = 0 ] || export KIWANO_ADVERTISE="{{ include "kiwano.numberedHost" (merge (dict "url" $url "number" "${number}") .) }}"
    exec kiwano proxy
{{- else -}}
args: [{{ .role }}]
{{- end -}}
{{- end -}}

{{/* An object for each of `policies`, named by `suffix`, with `target` in its spec. */}}
{{- define "kiwano.policies" -}}
{{- range $kind, $policy := .policies }}
---
apiVersion: {{ quote $policy.apiVersion }}
kind: {{ $kind }}
metadata:
  {{- include "kiwano.metadata" $ | nindent 2 }}
spec:
  {{- merge (deepCopy $.target) $policy.spec | toYaml | nindent 2 }}
{{- end }}
{{- end -}}
