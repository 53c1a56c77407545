title: Defaults inside a StatefulSet's atomic list of claim templates do not trigger.
history:
  - by: tool
    object: &unchanged
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: { name: db }
      spec:
        replicas: 0
        serviceName: db
        selector: { matchLabels: { app: db } }
        template:
          metadata: { labels: { app: db } }
          spec:
            containers:
              - name: app
                image: registry.example/db:1.0
        volumeClaimTemplates:
          - metadata: { name: data }
            spec:
              accessModes: [ReadWriteOnce]
              resources: { requests: { storage: 1Gi } }
desired: *unchanged
expect:
  verdict: in-sync
