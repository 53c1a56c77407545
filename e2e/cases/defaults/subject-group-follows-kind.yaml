title: A subject's defaulted API group follows its kind.
history:
  - by: tool
    object:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: { name: x }
      roleRef: { kind: Role, name: a, apiGroup: "" }
      subjects: [{ kind: User, name: a }]
desired:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: { name: x }
  roleRef: { kind: Role, name: a, apiGroup: "" }
  subjects: [{ kind: ServiceAccount, name: a }]
expect: { verdict: update, absent: ["subjects[0].apiGroup"] }
