title: A field under an immutable rule needs a recreate, though the server would accept the update.
rules:
  - { paths: [spec.storageClass], compare: immutable }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events }
      spec: { storageClass: standard }
  - by: broker-operator
    merge: { spec: { volumeId: vol-1 } }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: events }
  spec: { storageClass: fast }
expect:
  verdict: recreate
  triggers: [spec.storageClass]
  classes: { spec.storageClass: immutable }
  after: { spec.storageClass: fast }
