title: A renamed container keeps its place ahead of another controller's sidecar.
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
          spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
  - by: mesh-controller
    json:
      - op: add
        path: /spec/template/spec/containers/-
        value: { name: proxy, image: "registry.example/proxy:1" }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: server, image: "registry.example/web:1" }] }
expect:
  verdict: update
  classes: { "spec.template.spec.containers[name=proxy]": foreign }
  after:
    spec.template.spec.containers[0].name: server
    spec.template.spec.containers[1].name: proxy
