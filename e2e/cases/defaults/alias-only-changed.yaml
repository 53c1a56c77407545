title: A service account named only by its deprecated alias can change.
history:
  - by: kubectl
    apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers: [{ name: app, image: "registry.example/web:1" }]
            serviceAccount: old
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers: [{ name: app, image: "registry.example/web:1" }]
        serviceAccount: new
expect:
  verdict: update
  triggers: [spec.template.spec.serviceAccount]
  after: { spec.template.spec.serviceAccountName: new }
