title: Zeros that an operator leaves out of a list that it rewrote, and switches that are off anyway, do not trigger.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { suspend: false, groups: [{ name: east, spot: false, delay: 0, zone: "" }] }
  - by: queue-operator
    merge:
      metadata: { finalizers: [example.com/cleanup] }
      spec: { suspend: null, groups: [{ name: east }] }
desired: *same
expect: { verdict: in-sync }
