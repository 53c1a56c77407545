title: A change that only conflicts with another controller's field is invalid, although a recreate would get past it.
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
          spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
  - { by: rollout-controller, merge: { spec: { progressDeadlineSeconds: 20 } } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    minReadySeconds: 30
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
expect: { verdict: invalid, problems: [progressDeadlineSeconds] }
