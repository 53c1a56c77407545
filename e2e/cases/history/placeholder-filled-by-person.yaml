title: A placeholder that a person fills has drifted, and one that a controller fills has not.
history:
  - by: tool
    object: &same
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: main }
      data: { a: "", b: "" }
  - by: kubectl-edit
    merge:
      data: { a: x }
  - by: filler
    merge:
      data: { b: z }
desired: *same
expect:
  verdict: update
  triggers: [data.a]
  classes: { data.a: drifted }
  kept: [data.b]
