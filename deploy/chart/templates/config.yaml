apiVersion: v1
kind: ConfigMap
metadata: {{- include "driftgate.metadata" . | nindent 2 }}
data:
  driftgate.yaml: {{ include "driftgate.config" . | quote }}
