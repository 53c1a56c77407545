title: An annotation that kubectl left behind says nothing of what Flux has applied since.
history:
  - by: kubectl-apply
    object: &same
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: main }
      data: { a: "1" }
  - by: kustomize-controller
    apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: main }
      data: { a: "2", b: "2" }
desired: *same
expect:
  verdict: update
  classes: { data.a: changed, data.b: removed }
