title: A zero that means something is drift even when a controller takes it out of a list.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { groups: [{ name: east, replicas: 0, allowPrivilegeEscalation: false, namespaceSelector: {} }] }
  - by: queue-operator
    merge:
      metadata: { finalizers: [example.com/cleanup] }
      spec: { groups: [{ name: east }] }
desired: *same
expect:
  {
    verdict: update,
    triggers:
      ["spec.groups[0].replicas", "spec.groups[0].allowPrivilegeEscalation", "spec.groups[0].namespaceSelector"],
  }
