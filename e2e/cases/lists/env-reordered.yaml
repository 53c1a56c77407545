title: Reordered environment variables trigger, as one may only refer to an earlier one.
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
                env: [{ name: URL, value: "http://$(HOST)" }, { name: HOST, value: db }]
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
            env: [{ name: HOST, value: db }, { name: URL, value: "http://$(HOST)" }]
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env"]
  after:
    "spec.template.spec.containers[name=app].env": [{ name: HOST, value: db }, { name: URL, value: "http://$(HOST)" }]
