title: 1G and 1Gi are different quantities.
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
                resources: { limits: { memory: 1G } }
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
            resources: { limits: { memory: 1Gi } }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].resources.limits.memory"]
  classes: { "spec.template.spec.containers[name=app].resources.limits.memory": changed }
  after: { "spec.template.spec.containers[name=app].resources.limits.memory": 1Gi }
