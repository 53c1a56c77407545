{{- if include "driftgate.gate.on" . }}
{{- $name := include "driftgate.name" . }}
{{- $metadata := set (include "driftgate.metadata" . | fromYaml) "name" (printf "%s-gate" $name) }}
apiVersion: v1
kind: Secret
metadata: {{- toYaml $metadata | nindent 2 }}
data: {{- include "driftgate.gate.data" . | nindent 2 }}
{{- with .Values.gate.certManager }}
{{- if .enabled }}
{{- if not .issuerRef }}
{{- /* A self-signed certificate would be a new authority at each renewal, which the API server and the pods learn of at different times. */}}
{{- $authority := set (deepCopy $metadata) "name" (printf "%s-gate-ca" $name) }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- toYaml $authority | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- toYaml $authority | nindent 2 }}
spec:
  secretName: {{ $authority.name }}
  commonName: Driftgate gate CA
  isCA: true
  duration: 262800h
  issuerRef: { name: {{ $authority.name }} }
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  ca: { secretName: {{ $authority.name }} }
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  secretName: {{ $name }}-gate-tls
  dnsNames:
    - {{ $name }}.{{ $.Release.Namespace }}.svc
    {{- with $.Values.config.gateUrl }}
    - {{ (urlParse .).hostname | quote }}
    {{- end }}
  issuerRef: {{- .issuerRef | default (dict "name" $metadata.name) | toYaml | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
