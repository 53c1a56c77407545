title: A dropped section goes whole where the API server refuses what a controller added to it by itself.
needsServer: true
history:
  - by: tool
    object:
      {
        apiVersion: cases.example.com/v1,
        kind: Term,
        metadata: { name: main },
        spec: { size: 1, renewal: { days: 30 } },
      }
  - { by: renewer, merge: { spec: { renewal: { jitter: 2 } } } }
desired: { apiVersion: cases.example.com/v1, kind: Term, metadata: { name: main }, spec: { size: 1 } }
expect: { verdict: update, triggers: [spec.renewal], absent: [spec.renewal] }
