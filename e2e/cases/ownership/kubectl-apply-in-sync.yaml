title: A Deployment made by client-side apply is in sync with the same manifest.
history:
  - by: kubectl-apply
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: app, image: "example.com/web:1", env: [{ name: MODE, value: fast }] }] }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 1
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "example.com/web:1", env: [{ name: MODE, value: fast }] }] }
expect:
  verdict: in-sync
