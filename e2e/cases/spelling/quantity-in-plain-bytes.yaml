title: The same quantity in plain bytes does not trigger, although the server would store it differently.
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
                resources: { limits: { memory: 1Gi } }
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
          - name: app
            image: registry.example/web:1.0
            resources: { limits: { memory: "1073741824" } }
expect:
  verdict: in-sync
  classes: { "spec.template.spec.containers[name=app].resources.limits.memory": equivalent }
