title: A controller's toleration stays when the manifest drops its whole list.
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
              - { name: app, image: "example.com/web:1" }
            tolerations:
              - { key: a, value: "1" }
  - by: placer
    json:
      - op: add
        path: /spec/template/spec/tolerations/0
        value: { key: mesh, operator: Exists }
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
  after:
    spec.template.spec.tolerations:
      - { key: mesh, operator: Exists }
