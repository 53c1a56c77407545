title: Flux's force label allows no recreate with a value that a new object could not have either.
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
  spec: { target: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx }
expect: { verdict: invalid }
