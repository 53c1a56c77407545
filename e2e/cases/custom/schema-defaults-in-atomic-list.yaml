title: Schema defaults do not trigger, even inside the items of an atomic list.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { routes: [{ path: /shop, backends: [{ name: shop }] }] }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { routes: [{ path: /shop, backends: [{ name: shop }] }] }
expect:
  verdict: in-sync
  classes: { spec.timeoutSeconds: defaulted }
