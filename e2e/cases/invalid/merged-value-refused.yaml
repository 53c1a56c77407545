title: A field that is refused for its value beside another controller's is invalid, not immutable.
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
                image: registry.example/web:1
                resources: { requests: { memory: 1Gi } }
  - by: limiter
    strategic:
      spec:
        template: { spec: { containers: [{ name: app, resources: { limits: { memory: 1Gi } } }] } }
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
            image: registry.example/web:1
            resources: { requests: { memory: 2Gi } }
expect: { verdict: invalid, problems: [less than or equal to memory limit] }
