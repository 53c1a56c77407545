title: Flux's force label allows a recreate, as its annotation does.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Attachment
      metadata:
        name: main
        labels: { kustomize.toolkit.fluxcd.io/force: enabled }
      spec: { target: a }
desired:
  apiVersion: cases.example.com/v1
  kind: Attachment
  metadata:
    name: main
    labels: { kustomize.toolkit.fluxcd.io/force: enabled }
  spec: { target: b }
expect:
  verdict: recreate
  after: { spec.target: b }
