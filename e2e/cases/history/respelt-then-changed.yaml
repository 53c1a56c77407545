title: A new duration is written, although an operator respelt the old one.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { every: 90m }
  - by: broker-operator
    merge:
      spec: { every: 1h30m0s }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: main }
  spec: { every: 2h }
expect:
  verdict: update
  classes: { spec.every: changed }
  after: { spec.every: 2h }
