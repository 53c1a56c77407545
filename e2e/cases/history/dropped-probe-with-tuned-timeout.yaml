title: A dropped probe goes whole, since a controller's timeout is no probe by itself.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector:
          matchLabels: { app: web }
        template:
          metadata:
            labels: { app: web }
          spec:
            containers:
              - name: app
                image: example.com/web:1
                livenessProbe:
                  tcpSocket: { port: 80 }
  - by: tuner
    strategic:
      spec:
        template:
          spec:
            containers:
              - name: app
                livenessProbe: { timeoutSeconds: 9 }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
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
  triggers: ["spec.template.spec.containers[name=app].livenessProbe"]
  absent: ["spec.template.spec.containers[name=app].livenessProbe"]
