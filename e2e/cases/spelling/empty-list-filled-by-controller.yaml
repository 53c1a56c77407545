title: An empty list that the server does not store leaves a controller's items alone.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: x }
      spec:
        selector: { matchLabels: { app: x } }
        template:
          metadata: { labels: { app: x } }
          spec: { containers: [{ name: c, image: "registry.example/web:1" }], tolerations: [] }
  - by: op
    strategic: { spec: { template: { spec: { tolerations: [{ key: a, operator: Exists }] } } } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: x }
  spec:
    selector: { matchLabels: { app: x } }
    template:
      metadata: { labels: { app: x } }
      spec: { containers: [{ name: c, image: "registry.example/web:1" }], tolerations: [] }
expect: { verdict: in-sync }
