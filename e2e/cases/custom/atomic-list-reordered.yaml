title: The order of an atomic list triggers.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { routes: [{ path: / }, { path: /shop }] }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { routes: [{ path: /shop }, { path: / }] }
expect:
  verdict: update
  triggers: [spec.routes]
  after: { spec.routes: [{ path: /shop }, { path: / }] }
