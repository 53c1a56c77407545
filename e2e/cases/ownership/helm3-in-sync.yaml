title: A Deployment made by Helm 3 is in sync, though Helm owns its defaults and added its own metadata.
history:
  - by: helm
    create:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: { app.kubernetes.io/managed-by: Helm }
        annotations: { meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: $NS }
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
