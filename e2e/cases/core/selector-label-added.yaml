title: A label added to a Deployment's selector needs a recreate.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: collector }
      spec:
        replicas: 0
        selector: { matchLabels: { app: collector } }
        template:
          metadata: { labels: { app: collector } }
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
    selector: { matchLabels: { app: collector, app.kubernetes.io/version: "1.0" } }
    template:
      metadata: { labels: { app: collector, app.kubernetes.io/version: "1.0" } }
      spec:
        containers:
          - name: app
            image: registry.example/collector:1.0
expect:
  verdict: recreate
  triggers: [spec.selector, spec.template.metadata.labels]
  after: { spec.selector.matchLabels: { app: collector, app.kubernetes.io/version: "1.0" } }
