title: A field under a `self == oldSelf` rule needs a recreate, whatever the rule's message says.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Archive
      metadata: { name: ledger }
      spec: { region: north }
desired:
  apiVersion: cases.example.com/v1
  kind: Archive
  metadata: { name: ledger }
  spec: { region: south }
expect:
  verdict: recreate
  triggers: [spec.region]
  classes: { spec.region: immutable }
  after: { spec.region: south }
