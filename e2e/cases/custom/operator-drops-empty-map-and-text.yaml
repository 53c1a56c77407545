title: An empty map and an empty text that an operator's round trip leaves out do not trigger.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: main }
      spec: { clusterDomain: "", pod: { nodeSelector: {}, labels: { a: b } } }
  - by: queue-operator
    merge:
      metadata: { finalizers: [example.com/cleanup] }
      spec: { clusterDomain: null, pod: { nodeSelector: null } }
desired: *same
expect: { verdict: in-sync, classes: { spec.clusterDomain: equivalent, spec.pod.nodeSelector: equivalent } }
