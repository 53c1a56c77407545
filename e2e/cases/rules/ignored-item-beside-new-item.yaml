title: An ignored item of an atomic list stays when the manifest adds another.
rules: [{ paths: ["spec.template.spec.tolerations[key=b]"], compare: ignore }]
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
          spec:
            containers: [{ name: c, image: "registry.example/web:1" }]
            tolerations: [{ key: a, operator: Exists }]
  - by: op
    strategic:
      spec:
        template:
          spec: { tolerations: [{ key: a, operator: Exists }, { key: b, operator: Exists }] }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: x }
  spec:
    selector: { matchLabels: { app: x } }
    template:
      metadata: { labels: { app: x } }
      spec:
        containers: [{ name: c, image: "registry.example/web:1" }]
        tolerations: [{ key: a, operator: Exists }, { key: c, operator: Exists }]
expect:
  verdict: update
  after:
    spec.template.spec.tolerations[key=b].key: b
    spec.template.spec.tolerations[key=c].key: c
