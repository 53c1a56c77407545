title: A renamed container replaces the old one.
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
        containers:
          - name: server
            image: registry.example/web:1.0
expect:
  verdict: update
  triggers: [spec.template.spec.containers]
  after: { "spec.template.spec.containers[0].name": server }
  absent: ["spec.template.spec.containers[1]"]
