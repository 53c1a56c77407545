apiVersion: v1
kind: ServiceAccount
metadata: {{- include "driftgate.metadata" . | nindent 2 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}
