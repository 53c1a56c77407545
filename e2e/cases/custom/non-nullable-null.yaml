title: Null equals absent in a field that is not nullable.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { description: edge }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { description: edge, timeoutSeconds: null, hosts: null }
expect:
  verdict: in-sync
