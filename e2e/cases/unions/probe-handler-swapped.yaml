title: A probe moves from HTTP to a command, and nothing of the old handler remains.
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
                livenessProbe: { httpGet: { port: 8080 } }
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
            livenessProbe: { exec: { command: [/bin/check] } }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].livenessProbe"]
  after: { "spec.template.spec.containers[name=app].livenessProbe.exec.command": [/bin/check] }
  absent: ["spec.template.spec.containers[name=app].livenessProbe.httpGet"]
