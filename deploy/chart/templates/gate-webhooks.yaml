{{- $name := include "driftgate.name" . }}
{{- $own := list }}
{{- range .Values.config.clusters }}{{ if .inCluster }}{{ $own = append $own .name }}{{ end }}{{ end }}
{{- range .Values.config.sources }}
{{- if and (eq .type "gate") $own (has (.cluster | default (first $own)) $own) }}
{{- if or (has "kube-system" .namespaces) (has $.Release.Namespace .namespaces) }}
{{- fail (printf "The gate %s may cover neither kube-system nor %s, where Driftgate runs." .name $.Release.Namespace) }}
{{- end }}
{{- $data := include "driftgate.gate.data" $ | fromYaml }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: driftgate-{{ .name }}
  labels: {{- include "driftgate.labels" $ | nindent 4 }}
    driftgate.io/gate: {{ quote .name }}
  {{- if $.Values.gate.certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/{{ $name }}-gate
  {{- end }}
webhooks:
  - name: {{ .name }}.gate.driftgate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    failurePolicy: {{ required (printf "Give the gate %s a failurePolicy: Ignore or Fail." .name) .failurePolicy }}
    timeoutSeconds: 5
    clientConfig:
      service:
        namespace: {{ quote $.Release.Namespace }}
        name: {{ $name }}
        port: 443
        path: /admit/{{ .name }}/{{ printf "%s:%s" .name (b64dec $data.secret) | sha256sum }}
      {{- with get $data "ca.crt" }}
      caBundle: {{ . }}
      {{- end }}
    namespaceSelector:
      matchExpressions:
        - { key: kubernetes.io/metadata.name, operator: In, values: {{ toJson .namespaces }} }
    rules:
      {{- range .kinds }}
      {{- $plural := get $.Values.gate.resources . | required (printf "Give the plural of %s in gate.resources." .) }}
      - apiGroups: [{{ splitList "." . | rest | join "." | quote }}]
        apiVersions: ["*"]
        resources: [{{ $plural }}, {{ $plural }}/scale]
        operations: [CREATE, UPDATE, DELETE]
        scope: Namespaced
      {{- end }}
    matchConditions: {{- include "driftgate.gate.conditions" . | nindent 6 }}
{{- end }}
{{- end }}
