title: A subject in a binding that had none is drift, even from a deployer's controller.
history:
  - by: tool
    object: &same
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: { name: main }
      roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: main }
  - by: kustomize-controller
    merge:
      subjects:
        - { kind: Group, name: everyone }
desired: *same
expect:
  verdict: update
  triggers: [subjects]
  classes: { subjects: drifted }
  absent: [subjects]
