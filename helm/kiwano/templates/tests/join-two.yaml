{{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation" }}
{{- with merge (dict "role" "test" "annotations" $hook) . }}
apiVersion: v1
kind: Pod
metadata:
  {{- include "kiwano.metadata" . | nindent 2 }}
spec:
  {{- include "kiwano.podBasics" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: join-two
      {{- include "kiwano.image" . | nindent 6 }}
      command:
        - node
        - --input-type=module
        - --eval
        - |
          {{- .Files.Get "files/join-two.js" | trim | nindent 10 }}
      env:
        - name: TEST_URL
          value: {{ .Values.helmTest.url | default (include "kiwano.allocatorUrl" .) | quote }}
        {{- include "kiwano.secretEnv" . | trim | nindent 8 }}
      resources:
        {{- toYaml .Values.dispatcher.resources | nindent 8 }}
      {{- include "kiwano.containerSecurity" . | nindent 6 }}
{{- end }}
