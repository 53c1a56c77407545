title: A controller's status survives an update when status is not a subresource.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Archive
      metadata: { name: ledger }
      spec: { retentionDays: 7 }
  - by: archive-controller
    merge: { status: { phase: Ready } }
desired:
  apiVersion: cases.example.com/v1
  kind: Archive
  metadata: { name: ledger }
  spec: { retentionDays: 30 }
expect:
  verdict: update
  triggers: [spec.retentionDays]
  after: { spec.retentionDays: 30 }
  kept: [status.phase]
