title: An atomic map is one value, so a key that another controller added to it triggers.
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
  verdict: update
  triggers: [spec.selector]
  after: { spec.selector: { app: web } }
