title: A version label inside the selector turns an image change into a recreate.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: collector }
      spec:
        replicas: 0
        selector: { matchLabels: { app: collector, app.kubernetes.io/version: "1.0" } }
        template:
          metadata: { labels: { app: collector, app.kubernetes.io/version: "1.0" } }
          spec:
            containers:
              - name: app
                image: registry.example/collector:1.0
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: collector }
  spec:
    replicas: 0
    selector: { matchLabels: { app: collector, app.kubernetes.io/version: "1.1" } }
    template:
      metadata: { labels: { app: collector, app.kubernetes.io/version: "1.1" } }
      spec:
        containers:
          - name: app
            image: registry.example/collector:1.1
expect:
  verdict: recreate
  triggers: [spec.selector, spec.template.metadata.labels, "spec.template.spec.containers[name=app].image"]
  classes: { "spec.template.spec.containers[name=app].image": changed }
  after:
    spec.selector.matchLabels: { app: collector, app.kubernetes.io/version: "1.1" }
    "spec.template.spec.containers[name=app].image": registry.example/collector:1.1
