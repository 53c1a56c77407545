title: A StatefulSet's defaulted partition does not block the OnDelete strategy.
history:
  - by: helm
    create:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: { name: web }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
desired:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: { name: web }
  spec:
    replicas: 0
    updateStrategy: { type: OnDelete }
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
expect:
  verdict: update
  triggers: [spec.updateStrategy.type]
  after: { spec.updateStrategy: { type: OnDelete } }
