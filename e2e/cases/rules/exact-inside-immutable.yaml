title: An exact field changes in place although its parent is immutable.
rules:
  - { paths: [spec.s], compare: immutable }
  - { paths: [spec.s.a], compare: exact }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: x }
      spec: { s: { a: 1, b: 1 } }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: x }
  spec: { s: { a: 2, b: 1 } }
expect: { verdict: update }
