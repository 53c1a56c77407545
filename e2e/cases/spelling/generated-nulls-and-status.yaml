title: The null timestamps and empty status of a generated manifest do not trigger.
history:
  - by: tool
    object: &unchanged
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        creationTimestamp: null
      spec:
        replicas: 0
        strategy: {}
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web }, creationTimestamp: null }
          spec:
            containers:
              - name: app
                image: registry.example/web:1.0
                resources: {}
      status: {}
settleSeconds: 1
desired: *unchanged
expect:
  verdict: in-sync
