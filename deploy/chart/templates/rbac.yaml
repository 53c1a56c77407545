{{- if .Values.rbac.create }}
{{- $rules := include "driftgate.objectRules" .Values.rbac | fromYamlArray }}
{{- range .Values.rbac.namespaces | default (list "") }}
{{- include "driftgate.grant" (dict "root" $ "purpose" "objects" "namespace" . "rules" $rules) }}
{{- end }}

{{- include "driftgate.grant" (dict "root" . "purpose" "cluster" "rules" (include "driftgate.clusterRules" . | fromYamlArray)) }}

{{- range .Values.rbac.impersonate }}
{{- $rule := dict "apiGroups" (list "") "resources" (list "serviceaccounts") "resourceNames" (list .name) "verbs" (list "impersonate") }}
{{- include "driftgate.grant" (dict "root" $ "purpose" (printf "as:%s" .name) "namespace" .namespace "rules" (list $rule)) }}
{{- end }}
{{- end }}
