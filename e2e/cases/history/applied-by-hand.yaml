title: What someone adds with another manifest is drift, by Helm or by kubectl.
history:
  - by: tool
    object: &same
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: main }
      data: { a: "1" }
  - by: kubectl-apply
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: main }
      data: { a: "1", b: "2" }
  - by: helm
    merge:
      data: { c: "3" }
desired: *same
expect:
  verdict: update
  triggers: [data.b, data.c]
  classes: { data.b: drifted, data.c: drifted }
  absent: [data.b, data.c]
