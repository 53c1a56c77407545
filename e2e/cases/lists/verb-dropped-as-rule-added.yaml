title: A verb that the manifest drops is removed, not drifted, also when a rule is added.
history:
  - by: tool
    object:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: { name: x }
      rules: [{ apiGroups: [""], resources: [pods], verbs: [get, list] }]
desired:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: { name: x }
  rules:
    - { apiGroups: [""], resources: [pods], verbs: [get] }
    - { apiGroups: [""], resources: [secrets], verbs: [get] }
expect: { verdict: update, classes: { "rules[0]": removed } }
