title: A field written under one served version is removed when desired drops it under another.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1beta1
      kind: Archive
      metadata: { name: ledger }
      spec: { region: north, retentionDays: 7 }
desired:
  apiVersion: cases.example.com/v1
  kind: Archive
  metadata: { name: ledger }
  spec: { region: north }
expect:
  verdict: update
  triggers: [spec.retentionDays]
  absent: [spec.retentionDays]
  kept: [metadata.uid]
