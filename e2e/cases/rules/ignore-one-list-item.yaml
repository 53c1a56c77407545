title: A rule can name one list item by its key.
rules:
  - paths: ["spec.template.spec.containers[*].env[name=DEBUG]"]
    compare: ignore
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
              - { name: app, image: "registry.example/web:1", env: [{ name: A, value: x }] }
  - by: kubectl-set
    strategic:
      spec:
        template:
          spec:
            containers: [{ name: app, env: [{ name: DEBUG, value: x }, { name: TRACE, value: x }] }]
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
          - { name: app, image: "registry.example/web:1", env: [{ name: A, value: x }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env[name=TRACE]"]
  classes: { "spec.template.spec.containers[name=app].env[name=DEBUG]": ignored }
  kept: ["spec.template.spec.containers[name=app].env[name=DEBUG]"]
