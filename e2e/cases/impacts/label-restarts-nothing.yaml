title: A label outside the pod template has no impact.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web, labels: { team: shop } }
  spec:
    replicas: 1
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
expect: { verdict: update, impacts: [] }
