title: A Deployment's defaulted rolling update settings do not block the Recreate strategy.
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
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    strategy: { type: Recreate }
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          - name: app
            image: registry.example/web:1.0
expect:
  verdict: update
  triggers: [spec.strategy]
  after: { spec.strategy: { type: Recreate } }
  kept: [metadata.uid]
