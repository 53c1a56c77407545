title: A key deleted by hand is put back.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { mode: fast, limit: "10" }
  - by: kubectl-patch
    merge: { data: { limit: null } }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  data: { mode: fast, limit: "10" }
expect:
  verdict: update
  triggers: [data.limit]
  after: { data.limit: "10" }
