title: A controller's list stays, although it repeats a key.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: x }
      spec:
        selector: { matchLabels: { app: x } }
        template:
          metadata: { labels: { app: x } }
          spec: { containers: [{ name: c, image: "registry.example/web:1" }] }
  - by: op
    json:
      - op: add
        path: /spec/template/spec/containers/0/env
        value: [{ name: A, value: "1" }, { name: A, value: "2" }]
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: x }
  spec:
    selector: { matchLabels: { app: x } }
    template:
      metadata: { labels: { app: x } }
      spec: { containers: [{ name: c, image: "registry.example/web:1" }] }
expect: { verdict: in-sync }
