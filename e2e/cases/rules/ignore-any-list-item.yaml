title: Ignoring one field of every list item does not hide or block changes to the items' other fields.
rules:
  - { paths: ["spec.template.spec.containers[*].image"], compare: ignore }
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
  - by: image-updater
    strategic: { spec: { template: { spec: { containers: [{ name: app, image: "example.com/web:7" }] } } } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 1
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "example.com/web:1", env: [{ name: MODE, value: fast }] }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env"]
  after: { "spec.template.spec.containers[name=app].env[name=MODE].value": fast }
  kept: ["spec.template.spec.containers[name=app].image"]
