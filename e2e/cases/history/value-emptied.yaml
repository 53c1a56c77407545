title: A manifest that empties a value has its way, whoever wrote that value last.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: main }
      data: { a: old }
  - by: filler
    merge:
      data: { a: new }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: main }
  data: { a: "" }
expect:
  verdict: update
  after: { data.a: "" }
