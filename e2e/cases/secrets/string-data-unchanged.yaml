title: A Secret written with stringData is in sync with its encoded data.
history:
  - by: tool
    object: &unchanged
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      stringData: { password: first-example }
desired: *unchanged
expect:
  verdict: in-sync
  hidden: [first-example, Zmlyc3QtZXhhbXBsZQ]
