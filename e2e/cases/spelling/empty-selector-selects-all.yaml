title: An empty selector added to a PodDisruptionBudget triggers, as it selects every pod where no selector selects none.
history:
  - by: tool
    object:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: { name: web }
      spec:
        maxUnavailable: 1
desired:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: { name: web }
  spec:
    maxUnavailable: 1
    selector: {}
expect:
  verdict: update
  triggers: [spec.selector]
  after: { spec.selector: {} }
