title: A key with an empty value is a key.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { mode: fast }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings, labels: { canary: "" } }
  data: { mode: fast, suffix: "" }
expect:
  verdict: update
  triggers: [data.suffix, metadata.labels.canary]
  after: { data.suffix: "" }
