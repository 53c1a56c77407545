title: A version label that is kept out of the selector changes in place with the image.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: collector
        labels: { app: collector, app.kubernetes.io/version: "1.0" }
      spec:
        replicas: 0
        selector: { matchLabels: { app: collector } }
        template:
          metadata: { labels: { app: collector, app.kubernetes.io/version: "1.0" } }
          spec:
            containers:
              - name: app
                image: registry.example/collector:1.0
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: collector
    labels: { app: collector, app.kubernetes.io/version: "1.1" }
  spec:
    replicas: 0
    selector: { matchLabels: { app: collector } }
    template:
      metadata: { labels: { app: collector, app.kubernetes.io/version: "1.1" } }
      spec:
        containers:
          - name: app
            image: registry.example/collector:1.1
expect:
  verdict: update
  triggers:
    - 'metadata.labels["app.kubernetes.io/version"]'
    - 'spec.template.metadata.labels["app.kubernetes.io/version"]'
    - "spec.template.spec.containers[name=app].image"
  after:
    'spec.template.metadata.labels["app.kubernetes.io/version"]': "1.1"
    "spec.template.spec.containers[name=app].image": registry.example/collector:1.1
  kept: [metadata.uid, spec.selector]
