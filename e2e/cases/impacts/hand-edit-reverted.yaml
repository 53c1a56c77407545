title: Overwriting a hand edit says so, even where the manifest moved too.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { mode: slow }
  - { by: kubectl-edit, merge: { data: { mode: debug } } }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  data: { mode: fast }
expect: { verdict: update, impacts: [reverts-hand-edit] }
