title: A change that needs a recreate is invalid where a policy denies the delete.
setup:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: { name: $NS }
    spec:
      matchConstraints:
        namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: $NS } }
        resourceRules:
          - apiGroups: [""]
            apiVersions: [v1]
            operations: [DELETE]
            resources: [configmaps]
      validations: [{ expression: "false", message: settings are kept }]
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: { name: $NS }
    spec: { policyName: $NS, validationActions: [Deny] }
settleSeconds: 3
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      immutable: true
      data: { mode: slow }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  immutable: true
  data: { mode: fast }
expect: { verdict: invalid, problems: [may not be deleted, settings are kept] }
