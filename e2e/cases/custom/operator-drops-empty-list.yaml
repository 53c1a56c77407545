title: An empty list that an operator's round trip leaves out of a custom resource does not trigger while the manifest is unchanged.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 1, pod: { nodeSelector: { pool: build }, env: [] } }
  - by: ensemble-operator # writes the whole object back, through a type that omits empty values
    merge:
      metadata: { finalizers: [example.com/ensemble] }
      spec: { pod: { env: null } }
desired: *same
expect:
  verdict: in-sync
