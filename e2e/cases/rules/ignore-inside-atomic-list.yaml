title: Ignored fields inside an atomic list keep their live values when the list is rewritten.
rules:
  - { paths: ["spec.routes[*].backends[*].weight"], compare: ignore }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { routes: [{ path: /shop, backends: [{ name: stable, weight: 100 }, { name: canary, weight: 0 }] }] }
  - by: rollout-controller
    merge:
      { spec: { routes: [{ path: /shop, backends: [{ name: stable, weight: 80 }, { name: canary, weight: 20 }] }] } }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { routes: [{ path: /store, backends: [{ name: stable, weight: 100 }, { name: canary, weight: 0 }] }] }
expect:
  verdict: update
  triggers: [spec.routes]
  after: { "spec.routes[0].path": /store }
  kept: ["spec.routes[0].backends"]
