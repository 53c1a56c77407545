{{- if eq .Values.database "sqlite" }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "driftgate.metadata" . | nindent 2 }}
  annotations:
    {{- /* It holds the audit log. */}}
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.volume.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ quote .Values.volume.size }} }
{{- end }}
