{{/* Takes a Kubernetes quantity, and gives whole MiB. */}}
{{- define "kiwano.mebibytes" -}}
{{- $units := dict "" 1 "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{- $unit := regexFind "[A-Za-z]*$" (toString .) -}}
{{- $bytes := mulf (toString . | trimSuffix $unit | float64) (get $units $unit | default 0) -}}
{{- if not $bytes }}{{ fail (printf "The memory limit %v is not a quantity such as 512Mi or 2Gi." .) }}{{ end -}}
{{- divf $bytes 1048576 | floor | int -}}
{{- end -}}

{{/*
Takes a memory limit. Left alone, Node 24 lets the heap outgrow a small limit, and the kernel kills the process before
the collector works hard. A quarter and 64 MiB stay free for code, sockets' buffers and WebAssembly. The young
generation takes three times the semi-space, which V8 wants as a power of two.
*/}}
{{- define "kiwano.heapFlags" -}}
{{- $limit := include "kiwano.mebibytes" . | int -}}
{{- $semi := 2 -}}
{{- range list 4 8 16 32 64 }}{{ if ge $limit (mul . 32) }}{{ $semi = . }}{{ end }}{{ end -}}
{{- $old := sub (div (mul $limit 3) 4) (add 64 (mul 3 $semi)) | max 48 -}}
--max-old-space-size={{ $old }} --max-semi-space-size={{ $semi }}
{{- end -}}
