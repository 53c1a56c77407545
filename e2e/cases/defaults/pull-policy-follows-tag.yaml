title: When an image moves from latest to a fixed tag, its defaulted pull policy follows.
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
                image: registry.example/web:latest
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
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app]"]
  after:
    "spec.template.spec.containers[name=app].image": registry.example/web:1.0
    "spec.template.spec.containers[name=app].imagePullPolicy": IfNotPresent
