title: Zeros that a person removes are drift, although an operator has written the object too.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { size: 1, public: false, retries: 0, prefix: "", selfSigned: {}, groups: [{ name: east, spot: false }] }
  - by: queue-operator
    merge:
      metadata: { finalizers: [example.com/cleanup] }
  - by: kubectl-edit
    merge:
      spec: { public: null, retries: null, prefix: null, selfSigned: null, groups: [{ name: east }] }
desired: *same
expect: { verdict: update, triggers: [spec.public, spec.retries, spec.prefix, spec.selfSigned, "spec.groups[0].spot"] }
