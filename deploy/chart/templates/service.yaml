apiVersion: v1
kind: Service
metadata: {{- include "driftgate.metadata" . | nindent 2 }}
spec:
  selector: {{- include "driftgate.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
    {{- if include "driftgate.gate.on" . }}
    - { name: gate, port: 443, targetPort: gate }
    {{- end }}
