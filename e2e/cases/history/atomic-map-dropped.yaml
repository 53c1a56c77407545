title: Of an atomic map that the manifest drops, only the key that a controller has made its own stays.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { description: edge, selector: { app: web, track: stable } }
  - { by: rollout-controller, merge: { spec: { selector: { track: canary } } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { description: edge }
expect: { verdict: update, triggers: [spec.selector.app], after: { spec.selector: { track: canary } } }
