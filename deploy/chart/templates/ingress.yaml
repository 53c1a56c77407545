{{- with .Values.ingress }}
{{- if .host }}
{{- if not $.Values.config.publicUrl }}{{ fail "ingress.host needs config.publicUrl." }}{{ end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "driftgate.metadata" $ | nindent 2 }}
  annotations: {{- toYaml .annotations | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - { hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }} }
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "driftgate.name" $ }}, port: { name: http } }
{{- end }}
{{- end }}
