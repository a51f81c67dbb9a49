{{/* What every pod of the chart has. */}}
{{- define "kiwano.podBasics" -}}
automountServiceAccountToken: false
# A Service named kiwano would otherwise set KIWANO_PORT to a URL.
enableServiceLinks: false
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick (.pod | default .Values.pod) "securityContext" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "kiwano.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}

{{- define "kiwano.podIndex" -}}
- name: POD_INDEX
  valueFrom:
    fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}
{{- end -}}

{{/* The selector and pod template of a role. `podLabels` go into both. */}}
{{- define "kiwano.pods" -}}
{{- $values := get .Values .role -}}
{{- $pod := mergeOverwrite (deepCopy .Values.pod) ($values.pod | default dict) -}}
{{- $labels := merge (include "kiwano.selector" . | fromYaml) (.podLabels | default dict) -}}
{{- $checksums := dict "checksum/config" (include "kiwano.config" . | sha256sum) "checksum/secrets" (include "kiwano.secretChecksum" .) -}}
{{- $drainSeconds := divf (include "kiwano.setting" (merge (dict "key" "drainTimeoutMs") .)) 1000 | ceil | int -}}
{{- /* An allocator stops at once, so it must first have left its Service. */ -}}
{{- $sleepSeconds := ternary (int .Values.allocator.preStopSeconds) 0 (eq .role "allocator") -}}
{{- $volumes := dict -}}
{{- with .Values.fleetTls.existingSecret }}{{ $_ := set $volumes "fleet-tls" . }}{{ end -}}
{{- with .Values.redis.tls.existingSecret }}{{ $_ := set $volumes "redis-tls" . }}{{ end -}}
{{- $hasRules := and (eq .role "proxy") .Values.rules.file -}}
{{- if $hasRules }}{{ $_ := set $checksums "checksum/rules" (include "kiwano.rulesChecksum" .) }}{{ end -}}
# Time for the rest of the fleet to link to a new pod before an old one goes.
minReadySeconds: 3
selector:
  matchLabels:
    {{- toYaml $labels | nindent 4 }}
template:
  metadata:
    labels:
      {{- merge (dict) $labels $pod.labels | toYaml | nindent 6 }}
    annotations:
      {{- merge $checksums $pod.annotations | toYaml | nindent 6 }}
  spec:
    {{- include "kiwano.podBasics" (merge (dict "pod" $pod) .) | nindent 4 }}
    # The sleep, the drain, the 5 s that a role allows itself to close, and 5 s to spare.
    terminationGracePeriodSeconds: {{ add $sleepSeconds $drainSeconds 10 }}
    {{- with $pod.spreadOver }}
    topologySpreadConstraints:
      {{- range . }}
      - topologyKey: {{ quote . }}
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            {{- include "kiwano.selector" $ | nindent 12 }}
      {{- end }}
    {{- end }}
    {{- if eq .role "proxy" }}
    initContainers:
      {{- include "kiwano.routeCheck" . | nindent 6 }}
      {{- if .Values.rules.image }}
      {{- include "kiwano.copyRules" . | nindent 6 }}
      {{- end }}
    {{- end }}
    containers:
      - name: {{ .role }}
        {{- include "kiwano.image" . | nindent 8 }}
        {{- include "kiwano.command" . | nindent 8 }}
        envFrom:
          - configMapRef: {name: {{ include "kiwano.fullname" . }}-{{ .role }}}
        env:
          {{- if eq .role "proxy" }}
          {{- include "kiwano.podIndex" . | nindent 10 }}
          {{- else if ne .role "allocator" }}
          - name: POD_IP
            valueFrom:
              fieldRef: {fieldPath: status.podIP}
          {{- end }}
          {{- if ne .role "allocator" }}
          - name: KIWANO_ADVERTISE
            value: {{ include "kiwano.advertise" . | quote }}
          {{- end }}
          {{- include "kiwano.secretEnv" . | trim | nindent 10 }}
          {{- with $pod.env }}
          {{- toYaml . | nindent 10 }}
          {{- end }}
        ports:
          - {name: main, containerPort: 7400}
          - {name: admin, containerPort: 9400}
        # Only readiness depends on Redis, so its outage restarts nothing. A busy process gets time to answer.
        startupProbe:
          httpGet: {path: /healthz, port: admin}
          periodSeconds: 1
          failureThreshold: 60
        readinessProbe:
          httpGet: {path: /readyz, port: admin}
          periodSeconds: 3
          timeoutSeconds: 3
        livenessProbe:
          httpGet: {path: /healthz, port: admin}
          periodSeconds: 10
          timeoutSeconds: 5
        {{- with $sleepSeconds }}
        lifecycle:
          preStop:
            sleep: {seconds: {{ . }}}
        {{- end }}
        resources:
          {{- toYaml $values.resources | nindent 10 }}
        {{- include "kiwano.containerSecurity" . | nindent 8 }}
    {{- if or $volumes $hasRules }}
        volumeMounts:
          {{- if $hasRules }}
          - {name: rules, mountPath: {{ include "kiwano.rulesFolder" . }}, readOnly: true}
          {{- end }}
          {{- range $name, $_ := $volumes }}
          - {name: {{ $name }}, mountPath: /etc/kiwano/{{ $name }}, readOnly: true}
          {{- end }}
    volumes:
      {{- if $hasRules }}
      - name: rules
        {{- include "kiwano.rulesVolume" . | nindent 8 }}
      {{- end }}
      {{- range $name, $secret := $volumes }}
      - name: {{ $name }}
        secret: {secretName: {{ quote $secret }}}
      {{- end }}
    {{- end }}
{{- end -}}

{{/* A new pod is ready before an old one stops. */}}
{{- define "kiwano.surge" -}}
strategy:
  type: RollingUpdate
  rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
{{- end -}}

{{/*
A proxy without a route would be the emptiest for ever, so every new client would be sent to it and fail. The count
is in a ConfigMap so that raising it restarts nothing.
*/}}
{{- define "kiwano.routeCheck" -}}
- name: has-route
  {{- include "kiwano.image" . | nindent 2 }}
  command:
    - sh
    - -c
    - '[ "$POD_INDEX" -lt "$ROUTES" ] || { echo "this proxy has no route: raise proxy.maxReplicas" >&2; exit 1; }'
  env:
    {{- include "kiwano.podIndex" . | nindent 4 }}
    - name: ROUTES
      valueFrom:
        configMapKeyRef: {name: {{ include "kiwano.fullname" . }}-fleet, key: routes}
  resources:
    {{- toYaml .Values.proxy.resources | nindent 4 }}
  {{- include "kiwano.containerSecurity" . | nindent 2 }}
{{- end -}}

{{/* Each pod that goes moves its avatars to the others. */}}
{{- define "kiwano.slowScaleDown" -}}
scaleDown:
  stabilizationWindowSeconds: 300
  policies:
    - {type: Pods, value: 1, periodSeconds: 120}
{{- end -}}
