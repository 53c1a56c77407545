title: An item whose key Go escapes in managedFields is still known to be ours.
history:
  - by: helm
    create:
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
                image: registry.example/web:1
                env: [{ name: A<B&C>, value: x }, { name: D, value: x }]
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
          - { name: app, image: "registry.example/web:1", env: [{ name: D, value: x }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env[name=A<B&C>]"]
