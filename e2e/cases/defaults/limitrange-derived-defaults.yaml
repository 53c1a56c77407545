title: A LimitRange's defaults are derived from its maximum, and follow it when it changes.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: LimitRange
      metadata: { name: limits }
      spec:
        limits: [{ type: Container, max: { memory: 1Gi } }]
desired:
  apiVersion: v1
  kind: LimitRange
  metadata: { name: limits }
  spec:
    limits: [{ type: Container, max: { memory: 2Gi } }]
expect:
  verdict: update
  triggers: [spec.limits]
  after:
    "spec.limits[0].max.memory": 2Gi
    "spec.limits[0].default.memory": 2Gi
    "spec.limits[0].defaultRequest.memory": 2Gi
