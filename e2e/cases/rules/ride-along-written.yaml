title: A ride-along field is written when another field triggers.
rules:
  - { paths: ['metadata.labels["app.kubernetes.io/version"]'], compare: ride-along }
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings, labels: { app.kubernetes.io/version: "1.0" } }
      data: { mode: slow }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings, labels: { app.kubernetes.io/version: "1.1" } }
  data: { mode: fast }
expect:
  verdict: update
  triggers: [data.mode]
  after: { data.mode: fast, 'metadata.labels["app.kubernetes.io/version"]': "1.1" }
