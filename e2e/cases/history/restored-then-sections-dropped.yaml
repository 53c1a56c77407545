title: After a restore, dropped sections go with their defaults, and so does an account's alias.
history:
  - by: restorer
    create: &same
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        labels: { old: "1" }
      spec:
        replicas: 0
        minReadySeconds: 5
        selector:
          matchLabels: { app: web }
        template:
          metadata:
            labels: { app: web }
          spec:
            containers:
              - name: app
                image: example.com/web:1
                readinessProbe:
                  httpGet: { port: 80 }
            serviceAccountName: web
  - by: tool
    object: *same
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    strategy: { type: Recreate }
    selector:
      matchLabels: { app: web }
    template:
      metadata:
        labels: { app: web }
      spec:
        containers:
          - { name: app, image: "example.com/web:1" }
expect:
  verdict: update
  absent:
    [
      metadata.labels,
      spec.minReadySeconds,
      spec.strategy.rollingUpdate,
      "spec.template.spec.containers[name=app].readinessProbe",
      spec.template.spec.serviceAccountName,
    ]
