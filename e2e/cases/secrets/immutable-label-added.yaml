title: A label is added to an immutable Secret in place, even when one of its values is empty.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      immutable: true
      data: { password: Zmlyc3QtZXhhbXBsZQ==, suffix: "" }
desired:
  apiVersion: v1
  kind: Secret
  metadata:
    name: login
    labels: { team: shop }
  immutable: true
  data: { password: Zmlyc3QtZXhhbXBsZQ==, suffix: "" }
expect:
  verdict: update
  triggers: [metadata.labels]
  hidden: [first-example, Zmlyc3QtZXhhbXBsZQ]
  after: { metadata.labels.team: shop }
  kept: [metadata.uid, data]
