title: A dropped probe goes whole, with the defaults that nobody owns.
history:
  - by: kubectl
    apply:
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
                image: registry.example/web:1
                readinessProbe: { httpGet: { port: 80 } }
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
  triggers: ["spec.template.spec.containers[name=app].readinessProbe"]
  classes: { "spec.template.spec.containers[name=app].readinessProbe": removed }
  absent: ["spec.template.spec.containers[name=app].readinessProbe"]
