title: An init container inserted ahead of another runs first.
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
            initContainers:
              - { name: migrate, image: "registry.example/migrate:1.0" }
            containers:
              - name: app
                image: registry.example/web:1.0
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
        initContainers:
          - { name: restore, image: "registry.example/restore:1.0" }
          - { name: migrate, image: "registry.example/migrate:1.0" }
        containers:
          - name: app
            image: registry.example/web:1.0
expect:
  verdict: update
  triggers: [spec.template.spec.initContainers]
  after:
    "spec.template.spec.initContainers[0].name": restore
    "spec.template.spec.initContainers[1].name": migrate
