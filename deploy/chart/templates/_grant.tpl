{{/* A role with `rules` and its binding, in `namespace` or else cluster-wide. */}}
{{- define "driftgate.grant" }}
{{- $root := .root }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $name := printf "%s:%s:%s" $root.Release.Namespace (include "driftgate.name" $root) .purpose }}
{{- $metadata := dict "name" $name "labels" (include "driftgate.labels" $root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ include "driftgate.name" $root }}, namespace: {{ quote $root.Release.Namespace }} }
{{- end }}

{{- define "driftgate.objectRules" -}}
{{- $writes := eq .access "read-write" }}
{{- $verbs := ternary "[get, list, watch, create, patch, delete]" "[get, list, watch]" $writes }}
{{- with .coreResources }}
- { apiGroups: [""], resources: {{ toJson . }}, verbs: {{ $verbs }} }
{{- end }}
{{- with concat .groups .extraGroups }}
- { apiGroups: {{ toJson . }}, resources: ["*"], verbs: {{ $verbs }} }
{{- end }}
{{- if $writes }}
- { apiGroups: ["", events.k8s.io], resources: [events], verbs: [create] }
{{- /* To say why a hook has failed. */}}
- { apiGroups: [""], resources: [events, pods], verbs: [list] }
- { apiGroups: [""], resources: [pods/log], verbs: [get] }
{{- if .escalate }}
- { apiGroups: [rbac.authorization.k8s.io], resources: [roles, clusterroles], verbs: [bind, escalate] }
{{- end }}
{{- end }}
{{- end }}

{{/* To notice a new schema at once, and that a Service asks for an address which is taken. */}}
{{- define "driftgate.clusterRules" -}}
- { apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list, watch] }
- { apiGroups: [networking.k8s.io], resources: [ipaddresses], verbs: [get] }
- { apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get] }
{{- if include "driftgate.discover.on" . }}
{{- /* These say which differences are no drift. A deployer keeps them in its own namespace. */}}
- { apiGroups: [argoproj.io], resources: [applications], verbs: [list, watch] }
- { apiGroups: [helm.toolkit.fluxcd.io], resources: [helmreleases], verbs: [list, watch] }
- { apiGroups: [kustomize.toolkit.fluxcd.io], resources: [kustomizations], verbs: [list, watch] }
- { apiGroups: [keda.sh], resources: [scaledobjects], verbs: [list, watch] }
{{- end }}
{{- if include "driftgate.gate.on" . }}
{{- /* A gate asks whether a namespace is being deleted, and whether a requester may read a Secret. */}}
- { apiGroups: [""], resources: [namespaces], verbs: [get] }
- { apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get] }
- { apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create] }
{{- end }}
{{- end }}
