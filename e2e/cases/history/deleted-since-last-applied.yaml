title: The last-applied annotation shows that a missing key was deleted from the cluster.
history:
  - by: kubectl-apply
    object: &same
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: main }
      data: { a: "1", b: "2" }
  - by: kubectl-patch
    merge:
      data: { b: null }
desired: *same
expect:
  verdict: update
  triggers: [data.b]
  classes: { data.b: drifted }
