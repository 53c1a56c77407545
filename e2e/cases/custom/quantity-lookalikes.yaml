title: Fields that the schema does not mark as quantities are compared literally, type included.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { description: 1000m, healthPort: "8080" }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { description: "1", healthPort: 8080 }
expect:
  verdict: update
  triggers: [spec.description, spec.healthPort]
  after: { spec.description: "1", spec.healthPort: 8080 }
