title: An ignored field gets its desired value on create.
rules:
  - { match: { group: apps, kind: Deployment }, paths: [spec.replicas], compare: ignore }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 2
    selector: { matchLabels: { app: web } }
    template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
expect:
  verdict: create
  after: { spec.replicas: 2 }
