title: A version in a selector is warned of before the first release wedges on it.
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web, version: "1.0" } }
    template:
      metadata: { labels: { app: web, version: "1.0" } }
      spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
expect: { verdict: create, problems: [Keep volatile labels out of the selector] }
