title: A dropped container goes whole, although another controller set its image.
history:
  - by: tool
    object:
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
            initContainers: [{ name: setup, image: "registry.example/setup:1" }]
  - by: image-updater
    strategic:
      spec:
        template:
          spec: { initContainers: [{ name: setup, image: "registry.example/setup:7" }] }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
expect:
  verdict: update
  triggers: [spec.template.spec.initContainers]
  absent: [spec.template.spec.initContainers]
