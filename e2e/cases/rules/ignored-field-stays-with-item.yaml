title: An item does not inherit the ignored values of another that it replaces.
rules: [{ paths: ["spec.l[*].w"], compare: ignore }]
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: x }
      spec: { l: [{ name: a, w: 1 }] }
  - { by: op, merge: { spec: { l: [{ name: a, w: 99 }] } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: x }
  spec: { l: [{ name: b, w: 1 }] }
expect: { verdict: update, after: { "spec.l[0].w": 1 } }
