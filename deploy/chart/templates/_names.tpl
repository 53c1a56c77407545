{{- define "driftgate.name" -}}
{{ ternary .Release.Name (printf "%s-driftgate" .Release.Name) (contains "driftgate" .Release.Name) | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "driftgate.selector" -}}
app.kubernetes.io/name: driftgate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "driftgate.labels" -}}
{{ include "driftgate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "driftgate.metadata" -}}
name: {{ include "driftgate.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "driftgate.labels" . | nindent 2 }}
{{- end }}
