title: A key set by client-side apply is still removed after an approved change that kept it.
history:
  - by: kubectl-apply
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { mode: slow, legacy: "on" }
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { mode: fast, legacy: "on" }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  data: { mode: fast }
expect:
  verdict: update
  triggers: [data.legacy]
  classes: { data.legacy: removed }
  absent: [data.legacy]
  kept: [data.mode]
