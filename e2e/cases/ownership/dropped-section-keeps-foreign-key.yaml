title: A dropped section leaves another controller's key behind.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { size: 1, tuning: { threads: 4 } }
  - { by: tuner, merge: { spec: { tuning: { cache: 9 } } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: main }
  spec: { size: 1 }
expect:
  verdict: update
  triggers: [spec.tuning.threads]
  after: { spec.tuning: { cache: 9 } }
