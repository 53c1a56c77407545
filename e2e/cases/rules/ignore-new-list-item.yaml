title: A new list item is written whole, ignored fields included.
rules:
  - { paths: ["spec.template.spec.initContainers[*].image"], compare: ignore }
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
          spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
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
        initContainers: [{ name: setup, image: "registry.example/setup:1" }]
expect:
  verdict: update
  after:
    spec.template.spec.initContainers[0].image: registry.example/setup:1
