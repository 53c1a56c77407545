title: An env var set by client-side apply is removed when desired drops it.
history:
  - by: kubectl-apply
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers:
              - name: app
                image: "example.com/web:1"
                env: [{ name: MODE, value: fast }, { name: DEBUG, value: "1" }]
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 1
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "example.com/web:1", env: [{ name: MODE, value: fast }] }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env[name=DEBUG]"]
  classes: { "spec.template.spec.containers[name=app].env[name=DEBUG]": removed }
  absent: ["spec.template.spec.containers[name=app].env[name=DEBUG]"]
  kept: ["spec.template.spec.containers[name=app].env[name=MODE]"]
