title: The last-applied annotation shows that a controller's toleration was in no manifest.
history:
  - by: kubectl-apply
    object: &same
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
expect: { verdict: in-sync }
