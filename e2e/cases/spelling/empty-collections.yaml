title: Empty lists, empty maps and nulls that the server does not store do not trigger.
history:
  - by: tool
    object: &unchanged
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: {}
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web }, annotations: {} }
          spec:
            nodeSelector: {}
            tolerations: []
            volumes: null
            containers:
              - name: app
                image: registry.example/web:1.0
                args: []
                env: null
                resources: { limits: {} }
desired: *unchanged
expect:
  verdict: in-sync
