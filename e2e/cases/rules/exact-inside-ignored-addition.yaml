title: An exact field is added although its ignored parent is absent.
rules: [{ paths: [spec.s], compare: ignore }, { paths: [spec.s.a], compare: exact }]
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: x }
      spec: { z: 1 }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: x }
  spec: { z: 1, s: { a: 2 } }
expect: { verdict: update }
