title: Flux's force annotation allows a recreate where the server refuses a change as immutable, however the rule is written.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Attachment
      metadata: &metadata { name: web, annotations: { kustomize.toolkit.fluxcd.io/force: enabled } }
      spec: { target: pool-a }
desired:
  apiVersion: cases.example.com/v1
  kind: Attachment
  metadata: *metadata
  spec: { target: pool-b }
expect:
  verdict: recreate
  triggers: [spec.target]
  classes: { spec.target: immutable }
  after: { spec.target: pool-b }
