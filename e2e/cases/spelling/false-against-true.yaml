title: An explicit false triggers against a true that a controller set.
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
            containers: [{ name: app, image: "registry.example/web:1" }]
            hostNetwork: false
  - by: network-controller
    merge: { spec: { template: { spec: { hostNetwork: true } } } }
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
        containers: [{ name: app, image: "registry.example/web:1" }]
        hostNetwork: false
expect:
  verdict: update
  triggers: [spec.template.spec.hostNetwork]
  absent: [spec.template.spec.hostNetwork]
