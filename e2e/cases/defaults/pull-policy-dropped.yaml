title: A dropped pull policy that was not the default triggers.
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
            containers: [{ name: app, image: "registry.example/web:1", imagePullPolicy: Always }]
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
  triggers: ["spec.template.spec.containers[name=app].imagePullPolicy"]
  after: { "spec.template.spec.containers[name=app].imagePullPolicy": IfNotPresent }
