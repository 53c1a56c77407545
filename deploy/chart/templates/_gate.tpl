{{/* Not empty if the gate's listener is on. */}}
{{- define "driftgate.gate.on" }}
{{- if .Values.gate.enabled }}on{{ end }}
{{- range .Values.config.sources }}{{ if eq .type "gate" }}on{{ end }}{{ end }}
{{- end }}

{{/* The data of the gate's Secret. It is made once for all templates, and an upgrade keeps what is installed. */}}
{{- define "driftgate.gate.data" }}
{{- if not (hasKey .Values.gate "made") }}
{{- $name := include "driftgate.name" . }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (printf "%s-gate" $name)).data | default dict }}
{{- $data := dict "secret" (.Values.gate.secret | b64enc | default $kept.secret | default (randAlphaNum 43 | b64enc)) }}
{{- if not .Values.gate.certManager.enabled }}
{{- if hasKey $kept "tls.key" }}
{{- $data = merge $data $kept }}
{{- else }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $authority := genCA "Driftgate gate CA" 10950 }}
{{- $pair := genSignedCert "Driftgate gate" nil (list $host) 10950 $authority }}
{{- $data = merge $data (dict "ca.crt" (b64enc $authority.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key)) }}
{{- end }}
{{- end }}
{{- $_ := set .Values.gate "made" $data }}
{{- end }}
{{- toYaml .Values.gate.made }}
{{- end }}

{{/* As in lib/gate/match-conditions.ts, which gives the reasons. */}}
{{- define "driftgate.gate.conditions" -}}
- name: not-cleanup
  expression: >-
    !(request.userInfo.username in ["system:serviceaccount:kube-system:namespace-controller","system:serviceaccount:kube-system:generic-garbage-collector"])
- name: not-cleanup-by-shared-user
  expression: >-
    !(request.userInfo.username == 'system:kube-controller-manager' && (request.operation == 'DELETE' &&
    (!has(request.name) || has(request.options.preconditions) &&
    (has(oldObject.metadata.ownerReferences) ? size(oldObject.metadata.ownerReferences) : 0) > 0) ||
    request.operation == 'UPDATE' && (has(object.metadata.ownerReferences) ? size(object.metadata.ownerReferences) : 0) <
    (has(oldObject.metadata.ownerReferences) ? size(oldObject.metadata.ownerReferences) : 0)))
- name: not-finishing-a-deletion
  expression: >-
    !(request.operation != 'CREATE' && has(oldObject.metadata.deletionTimestamp) && (request.operation == 'DELETE' ||
    request.operation == 'UPDATE' && (has(object.metadata.finalizers) ? size(object.metadata.finalizers) : 0) <
    (has(oldObject.metadata.finalizers) ? size(oldObject.metadata.finalizers) : 0)))
{{- with .requesters }}
{{- $patterns := list }}
{{- range . }}
{{- $pattern := "" }}
{{- range regexFindAll `(?s)\\?.` . -1 }}
{{- $pattern = print $pattern (get (dict "*" ".*" "?" ".") . | default (regexQuoteMeta (regexFind `(?s).$` .))) }}
{{- end }}
{{- $patterns = append $patterns $pattern }}
{{- end }}
{{- $names := "[request.userInfo.username] + (has(request.userInfo.groups) ? request.userInfo.groups : [])" }}
- name: chosen-requester
  expression: {{ printf "(%s).exists(n, n.matches(%s))" $names (printf "(?s)^(%s)$" (join "|" $patterns) | toRawJson) | toJson }}
{{- end }}
{{- end }}
