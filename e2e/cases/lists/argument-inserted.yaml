title: An argument inserted among others is one added field.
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
            containers: [{ name: app, image: "registry.example/web:1", args: [--a, --c, --d] }]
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
          - { name: app, image: "registry.example/web:1", args: [--a, --b, --c, --d] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].args[1]"]
  classes: { "spec.template.spec.containers[name=app].args": added }
  after: { "spec.template.spec.containers[name=app].args": [--a, --b, --c, --d] }
