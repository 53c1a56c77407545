{{/* driftgate.yaml. Unless it says otherwise, discovery goes as far as the rights that the chart grants. */}}
{{- define "driftgate.config" }}
{{- $config := deepCopy .Values.config }}
{{- if and (include "driftgate.discover.on" .) .Values.rbac.create }}
{{- $granted := dict "mode" (ternary "apply" "observe" (eq .Values.rbac.access "read-write")) }}
{{- with .Values.rbac.namespaces }}{{ $_ := set $granted "namespaces" . }}{{ end }}
{{- if kindIs "map" $config.discover }}
{{- $_ := set $config "discover" (merge $config.discover $granted) }}
{{- else if kindIs "bool" $config.discover }}
{{- $_ := set $config "discover" $granted }}
{{- end }}
{{- end }}
{{- toYaml $config }}
{{- end }}

{{/* Not empty if discovery is on. */}}
{{- define "driftgate.discover.on" }}
{{- if or .Values.config.discover (kindIs "map" .Values.config.discover) }}on{{ end }}
{{- end }}
