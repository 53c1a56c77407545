title: A key that another controller added to an atomic map stays while the manifest is known to be unchanged there.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { selector: { app: web } }
  - by: rollout-controller
    merge: { spec: { selector: { track: canary } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { selector: { app: web } }
expect:
  verdict: in-sync
