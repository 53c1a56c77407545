title: An ignored key survives when its atomic map is dropped.
rules: [{ paths: [spec.selector.k], compare: ignore }]
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: x }
      spec: { selector: { a: b, k: v } }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: x }
  spec: { description: d }
expect: { verdict: update, kept: [spec.selector.k] }
