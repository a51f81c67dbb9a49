{{- /* What the schema cannot say, or could not say in a helpful way. */ -}}
{{- $auth := .Values.auth }}
{{- $tokens := or $auth.jwtSecret $auth.existingSecret $auth.jwksUrl }}
{{- if not (or $auth.anonymous $tokens) }}
{{- fail "Say who may join. The quick way is --set auth.anonymous=true, which lets anyone in. To require tokens, set auth.jwtSecret, auth.existingSecret or auth.jwksUrl." }}
{{- end }}
{{- if and $auth.anonymous $tokens }}
{{- fail "auth.anonymous cannot stand beside auth.jwtSecret, auth.existingSecret or auth.jwksUrl: either tokens are required or they are not." }}
{{- end }}
{{- if and $auth.jwtSecretPrevious (not $auth.jwtSecret) }}
{{- fail "auth.jwtSecretPrevious needs auth.jwtSecret." }}
{{- end }}

{{- $existing := list }}
{{- range $key, $secret := include "kiwano.secrets" . | fromJson }}
{{- $existing = append $existing $secret.existing }}
{{- if and $secret.existing $secret.given }}
{{- fail (printf "%s is given as a value, but would be read from the existingSecret %s. Remove one of the two." $key $secret.existing) }}
{{- end }}
{{- end }}
{{- range $name, $_ := .Values.secrets.revisions }}
{{- if not (has $name $existing) }}
{{- fail (printf "secrets.revisions names %s, which is not the existingSecret of auth, secrets, backend or redis. Certificates need no restart." $name) }}
{{- end }}
{{- end }}

{{- $known := .Files.Get "files/settings.json" | fromJson }}
{{- range $key, $_ := .Values.settings }}
{{- if not (hasKey $known $key) }}
{{- fail (printf "settings.%s is unknown, or has a value of its own in the chart. These are known: %s." $key (keys $known | sortAlpha | join ", ")) }}
{{- end }}
{{- end }}

{{- $rules := .Values.rules }}
{{- $sources := list $rules.image $rules.existingConfigMap $rules.files | compact | len }}
{{- if and $sources (not $rules.file) }}
{{- fail "Set rules.file to the main file of the rules, such as rules.js." }}
{{- end }}
{{- if and $rules.file (ne $sources 1) }}
{{- fail "rules.file needs exactly one of rules.image, rules.existingConfigMap and rules.files." }}
{{- end }}
{{- if and $rules.files (not (hasKey $rules.files $rules.file)) }}
{{- fail (printf "rules.files has no %s." $rules.file) }}
{{- end }}
{{- if ne (empty .Values.backend.url) (empty (or .Values.backend.secret .Values.backend.existingSecret)) }}
{{- fail "A backend needs backend.url, and backend.secret or backend.existingSecret." }}
{{- end }}

{{- $redis := .Values.redis }}
{{- if and (or $redis.tls.existingSecret $redis.tls.serverName) (not (hasPrefix "rediss://" $redis.url)) }}
{{- fail "redis.tls needs a redis.url that starts with rediss://." }}
{{- end }}
{{- if and $redis.tls.clientCertificate (not $redis.tls.existingSecret) }}
{{- fail "redis.tls.clientCertificate needs redis.tls.existingSecret." }}
{{- end }}
{{- if and (or $redis.sentinel.name $redis.sentinel.addresses $redis.sentinel.password) (not (and $redis.sentinel.name $redis.url)) }}
{{- fail "Sentinel needs redis.sentinel.name, and one Sentinel in redis.url." }}
{{- end }}
{{- if and (or $redis.cluster.enabled $redis.cluster.addresses) (not (and $redis.cluster.enabled $redis.url)) }}
{{- fail "Redis Cluster needs redis.cluster.enabled, and one of its nodes in redis.url." }}
{{- end }}
{{- if and $redis.cluster.enabled $redis.sentinel.name }}
{{- fail "redis.cluster cannot go with redis.sentinel: a cluster replaces its own primaries." }}
{{- end }}

{{- $routed := or .Values.ingress.enabled .Values.httpRoute.enabled }}
{{- if and $routed (not .Values.publicUrl) }}
{{- fail "Set publicUrl to where clients reach the world, such as https://play.example.com." }}
{{- end }}
{{- if and .Values.publicUrl (not $routed) }}
{{- fail "publicUrl needs routes: set ingress.enabled or httpRoute.enabled." }}
{{- end }}
{{- if and .Values.ingress.enabled .Values.ingress.tlsSecret (hasPrefix "http://" .Values.publicUrl) }}
{{- fail "With ingress.tlsSecret, publicUrl must start with https://. Otherwise clients are sent to ws://, and a WebSocket follows no redirect." }}
{{- end }}
{{- if and .Values.httpRoute.enabled (not .Values.httpRoute.parentRefs) }}
{{- fail "httpRoute.parentRefs must name a Gateway." }}
{{- end }}
{{- if and .Values.ingress.proxiesPerHost (or .Values.httpRoute.enabled (not .Values.ingress.enabled)) }}
{{- fail "ingress.proxiesPerHost needs ingress.enabled, and does not go with httpRoute." }}
{{- end }}
{{- $pingMs := include "kiwano.setting" (merge (dict "key" "pingIntervalMs") .) | int }}
{{- if and .Values.ingress.enabled (lt (mul .Values.ingress.idleTimeoutSeconds 1000) (mul 2 $pingMs)) }}
{{- fail "ingress.idleTimeoutSeconds must be at least twice settings.pingIntervalMs, or quiet clients are cut off." }}
{{- end }}

{{- range $role := list "proxy" "shard" }}
{{- $values := get $.Values $role }}
{{- if and (or (eq $role "proxy") $values.autoscaling.enabled) (gt (int $values.replicas) (int $values.maxReplicas)) }}
{{- fail (printf "%s.replicas is above %s.maxReplicas." $role $role) }}
{{- end }}
{{- end }}
{{- if and .Values.shard.autoscaling.enabled (not (and .Values.shard.autoscaling.prometheusUrl .Values.monitoring.serviceMonitor.enabled)) }}
{{- fail "shard.autoscaling needs KEDA in the cluster, shard.autoscaling.prometheusUrl and monitoring.serviceMonitor.enabled." }}
{{- end }}

{{- $shape := include "kiwano.shape" . }}
{{- $running := dig "data" "shape" $shape (lookup "v1" "ConfigMap" .Release.Namespace (printf "%s-fleet" (include "kiwano.fullname" .))) }}
{{- if and (ne $running $shape) (not .Values.shard.allowRestart) }}
{{- fail (printf "A change of k or geometry (%s to %s) cannot roll: all shards stop before the new ones join. Pass --set shard.allowRestart=true to accept that." $running $shape) }}
{{- end }}
