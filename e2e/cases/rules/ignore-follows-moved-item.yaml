title: Ignored values follow their items when an atomic list is reordered.
rules: [{ paths: ["spec.routes[*].backends[*].weight"], compare: ignore }]
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: main }
      spec: { routes: [{ backends: [{ name: a, weight: 1 }, { name: b, weight: 1 }] }] }
  - by: rollout-controller
    merge:
      spec: { routes: [{ backends: [{ name: a, weight: 80 }, { name: b, weight: 20 }] }] }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: main }
  spec: { routes: [{ backends: [{ name: b, weight: 1 }, { name: a, weight: 1 }] }] }
expect:
  verdict: update
  triggers: [spec.routes]
  after: { "spec.routes[0].backends[0].name": b }
  kept:
    - spec.routes[0].backends[name=a].weight
    - spec.routes[0].backends[name=b].weight
