title: Integers above 2^53 are compared, written and kept exactly.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { maxBytes: 9007199254740992 }
  - by: router-controller
    merge: { spec: { plugin: { cursor: 9223372036854775807 } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { maxBytes: 9007199254740993 }
expect:
  verdict: update
  triggers: [spec.maxBytes]
  after: { spec.maxBytes: 9007199254740993 }
  kept: [spec.plugin.cursor]
