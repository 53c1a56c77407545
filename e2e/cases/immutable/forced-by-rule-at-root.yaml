title: Flux's force annotation allows a recreate where the rule that refuses the change names no field.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Term
      metadata: &metadata { name: main, annotations: { kustomize.toolkit.fluxcd.io/force: enabled } }
      spec: { owner: a }
desired: { apiVersion: cases.example.com/v1, kind: Term, metadata: *metadata, spec: { owner: b } }
expect: { verdict: recreate, classes: { spec.owner: immutable }, after: { spec.owner: b } }
