title: A verb and a rule that a controller adds to a Role are drift.
history:
  - by: tool
    object: &same
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: { name: main }
      rules:
        - apiGroups: [""]
          resources: [pods]
          verbs: [get]
  - by: agent
    merge:
      rules:
        - apiGroups: [""]
          resources: [pods]
          verbs: [get, delete]
        - apiGroups: [""]
          resources: [secrets]
          verbs: [get]
desired: *same
expect:
  verdict: update
  triggers: ["rules[0].verbs[1]", "rules[1]"]
  classes: { "rules[0].verbs[1]": drifted, "rules[1]": drifted }
  absent: ["rules[0].verbs[1]", "rules[1]"]
