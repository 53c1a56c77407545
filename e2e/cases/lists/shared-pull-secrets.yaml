title: A pull secret that a controller appends to desired's own in a ServiceAccount does not trigger.
history:
  - by: tool
    object: &account
      apiVersion: v1
      kind: ServiceAccount
      metadata: { name: builder }
      imagePullSecrets: [{ name: team-registry }]
  - by: registry-controller
    json: [{ op: add, path: /imagePullSecrets/-, value: { name: builder-pull } }]
desired: *account
expect:
  verdict: in-sync
