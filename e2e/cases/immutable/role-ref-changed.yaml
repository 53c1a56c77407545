title: A binding to another role needs a recreate, and its subjects trade one access for the other.
history:
  - by: tool
    object:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: { name: reader }
      roleRef: { kind: ClusterRole, name: view }
      subjects: [{ kind: Group, name: support }]
desired:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: { name: reader }
  roleRef: { kind: ClusterRole, name: edit }
  subjects: [{ kind: Group, name: support }]
expect:
  verdict: recreate
  triggers: [roleRef.name]
  classes: { roleRef.name: immutable }
  impacts: [recreate, access-gained, access-lost]
