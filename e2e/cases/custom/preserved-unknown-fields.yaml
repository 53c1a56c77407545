title: Changes and removals are found inside a section that the schema leaves open.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { plugin: { image: { tag: "1" }, cache: { size: 10, shared: true } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { plugin: { image: { tag: "2" }, cache: { size: 10 } } }
expect:
  verdict: update
  triggers: [spec.plugin.image.tag, spec.plugin.cache.shared]
  after: { spec.plugin: { image: { tag: "2" }, cache: { size: 10 } } }
