title: A removal that leaves no trace of its author is drift where the zero may mean something.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { size: 1, public: false, selfSigned: {}, storageClassName: "", nodeSelector: { spot: "", a: b } }
  - by: queue-operator
    merge:
      metadata: { finalizers: [example.com/cleanup] }
  - by: kubectl-edit
    merge:
      spec: { public: null, selfSigned: null, storageClassName: null, nodeSelector: { spot: null } }
desired: *same
expect: { verdict: update, triggers: [spec.public, spec.selfSigned, spec.storageClassName, spec.nodeSelector.spot] }
