title: A number written as 1.0 equals the 1 that the server stores.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { tracing: { sampleRate: 1.0 }, plugin: { factor: 2.0 } }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { tracing: { sampleRate: 1.0 }, plugin: { factor: 2.0 } }
expect:
  verdict: in-sync
