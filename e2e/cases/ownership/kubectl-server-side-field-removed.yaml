title: A field set by kubectl's server-side apply is removed when desired drops it.
history:
  - by: kubectl
    apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { nodeSelector: { disk: ssd }, containers: [{ name: app, image: "example.com/web:1" }] }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 1
    selector: { matchLabels: { app: web } }
    template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
expect:
  verdict: update
  triggers: [spec.template.spec.nodeSelector]
  absent: [spec.template.spec.nodeSelector]
