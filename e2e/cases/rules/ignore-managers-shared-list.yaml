title: Ignoring a manager does not hide our own reordering of a list in which it has an item.
rules: [{ managers: [op], compare: ignore }]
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
            containers:
              - name: c
                image: registry.example/web:1
                env: [{ name: A, value: a }, { name: B, value: b }]
  - by: op
    strategic:
      spec: { template: { spec: { containers: [{ name: c, env: [{ name: C, value: c }] }] } } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: x }
  spec:
    selector: { matchLabels: { app: x } }
    template:
      metadata: { labels: { app: x } }
      spec:
        containers:
          - name: c
            image: registry.example/web:1
            env: [{ name: B, value: b }, { name: A, value: a }]
expect: { verdict: update }
