title: A field that the schema does not know is invalid, not silently dropped.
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
  spec: { description: edge, timeoutSecs: 5 }
expect:
  verdict: invalid
  problems: [timeoutSecs]
