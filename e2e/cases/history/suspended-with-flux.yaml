title: What `flux suspend` sets is a person's drift.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { size: 1 }
  - by: flux
    merge:
      spec: { suspend: true }
desired: *same
expect:
  verdict: update
  triggers: [spec.suspend]
  classes: { spec.suspend: drifted }
  absent: [spec.suspend]
