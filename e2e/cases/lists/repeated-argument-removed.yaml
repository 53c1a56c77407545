title: Removing one of two equal arguments triggers.
history:
  - by: helm
    create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers: [{ name: app, image: "registry.example/web:1", args: [-v, -v] }]
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "registry.example/web:1", args: [-v] }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].args"]
  after: { "spec.template.spec.containers[name=app].args": [-v] }
