title: Under if-set, dropping a field from desired does not trigger its removal.
rules:
  - { paths: [spec.version], compare: if-set }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events }
      spec: { replicas: 3, version: "4.1" }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: events }
  spec: { replicas: 3 }
expect:
  verdict: in-sync
  classes: { spec.version: ride-along }
