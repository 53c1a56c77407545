title: A field dropped from desired goes back to its schema default.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { description: edge, timeoutSeconds: 5 }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { description: edge }
expect:
  verdict: update
  triggers: [spec.timeoutSeconds]
  after: { spec.timeoutSeconds: 30 }
