title: A finalizer that the previous manifest had is removed.
history:
  - by: helm
    create: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata:
        name: main
        finalizers: [example.com/hold]
      spec: { size: 1 }
  - by: tool
    object: *same
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: main }
  spec: { size: 1 }
expect:
  verdict: update
  absent: [metadata.finalizers]
