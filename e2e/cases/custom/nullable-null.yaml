title: Null is a value in a nullable field, and replaces the schema default.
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
  spec: { description: edge, idleSeconds: null }
expect:
  verdict: update
  triggers: [spec.idleSeconds]
  after: { spec.idleSeconds: null }
