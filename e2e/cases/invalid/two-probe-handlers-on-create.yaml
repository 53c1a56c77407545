title: A new object whose probe has two handlers is invalid, not a create.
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
            livenessProbe: { httpGet: { port: 8080 }, exec: { command: [/bin/check] } }
expect:
  verdict: invalid
  problems: [livenessProbe]
