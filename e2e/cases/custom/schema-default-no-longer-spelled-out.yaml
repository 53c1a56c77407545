title: Dropping a field whose value is the schema default changes nothing.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { description: edge, timeoutSeconds: 30 }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { description: edge }
expect:
  verdict: in-sync
