title: The emptyDir that the server gave a volume without a source does not block a claim.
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
            volumes: [{ name: work }]
            containers:
              - name: app
                image: registry.example/web:1.0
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
        volumes: [{ name: work, persistentVolumeClaim: { claimName: work } }]
        containers:
          - name: app
            image: registry.example/web:1.0
expect:
  verdict: update
  triggers: ["spec.template.spec.volumes[name=work]"]
  after: { spec.template.spec.volumes: [{ name: work, persistentVolumeClaim: { claimName: work } }] }
