title: Neither the annotation from `flux reconcile` nor Flux's finalizer triggers, as no manifest ever had them.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: apps }
      spec: { path: ./apps }
  - by: kustomize-controller
    merge: { metadata: { finalizers: [finalizers.fluxcd.io] } }
  - by: flux
    merge: { metadata: { annotations: { reconcile.fluxcd.io/requestedAt: "2025-01-01T00:00:00Z" } } }
desired: *same
expect:
  verdict: in-sync
