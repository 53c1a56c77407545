title: A toleration that a person appends is drift.
history:
  - by: tool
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
  - by: headlamp
    json:
      - op: add
        path: /spec/template/spec/tolerations/0
        value: { key: mesh, operator: Exists }
desired: *same
expect:
  verdict: update
  triggers: ["spec.template.spec.tolerations[0]"]
  classes: { "spec.template.spec.tolerations[0]": drifted }
  after:
    spec.template.spec.tolerations:
      - { key: a, value: "1" }
