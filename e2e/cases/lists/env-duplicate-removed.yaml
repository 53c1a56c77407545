title: Removing one of two environment variables of the same name leaves the other.
history:
  - by: kubectl-apply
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
                env: [{ name: LEVEL, value: info }, { name: PORT, value: "80" }, { name: LEVEL, value: debug }]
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
            env: [{ name: LEVEL, value: info }, { name: PORT, value: "80" }]
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env"]
  after:
    "spec.template.spec.containers[name=app].env": [{ name: LEVEL, value: info }, { name: PORT, value: "80" }]
