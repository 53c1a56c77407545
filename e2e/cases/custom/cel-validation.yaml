title: A change that breaks a CEL validation rule is invalid.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Archive
      metadata: { name: ledger }
      spec: { minCopies: 1, maxCopies: 2 }
desired:
  apiVersion: cases.example.com/v1
  kind: Archive
  metadata: { name: ledger }
  spec: { minCopies: 3, maxCopies: 2 }
expect:
  verdict: invalid
  problems: ["minCopies must not exceed maxCopies"]
