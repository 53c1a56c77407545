title: With no previous manifest, nothing tells a controller's item from a dropped one, so it triggers.
history:
  - by: helm
    create: &same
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
            tolerations:
              - { key: a, value: "1" }
  - by: placer
    json:
      - op: add
        path: /spec/template/spec/tolerations/0
        value: { key: mesh, operator: Exists }
desired: *same
expect:
  verdict: update
  triggers: [spec.template.spec.tolerations]
