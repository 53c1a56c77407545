title: The platform's exclusion stays when the manifest gives its selector expressions of its own.
history:
  - by: tool
    object:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: { name: web }
      spec: { minAvailable: 1, selector: { matchLabels: { app: web } } }
  - by: platform
    merge: { spec: { selector: { matchExpressions: [{ key: system, operator: DoesNotExist }] } } }
desired:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: { name: web }
  spec:
    { minAvailable: 1, selector: { matchLabels: { app: web }, matchExpressions: [{ key: tier, operator: Exists }] } }
expect:
  verdict: update
  after:
    spec.selector.matchExpressions: [{ key: system, operator: DoesNotExist }, { key: tier, operator: Exists }]
