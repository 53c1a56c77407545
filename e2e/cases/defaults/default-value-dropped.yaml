title: Dropping values that only restated the defaults changes nothing.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        revisionHistoryLimit: 10
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            dnsPolicy: ClusterFirst
            containers:
              - name: app
                image: registry.example/web:1.0
                imagePullPolicy: IfNotPresent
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
          - name: app
            image: registry.example/web:1.0
expect:
  verdict: in-sync
