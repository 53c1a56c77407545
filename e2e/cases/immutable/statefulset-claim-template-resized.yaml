title: A new size in a StatefulSet's claim template needs a recreate.
history:
  - by: tool
    object:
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
desired:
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
          resources: { requests: { storage: 2Gi } }
expect:
  verdict: recreate
  triggers: [spec.volumeClaimTemplates]
  after: { "spec.volumeClaimTemplates[0].spec.resources.requests.storage": 2Gi }
