title: The copy of a Secret that kubectl keeps in an annotation is not shown.
history:
  - by: kubectl-apply
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      stringData: { password: first-example, old: third-example }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: login }
  stringData: { password: second-example }
expect:
  verdict: update
  triggers: [data.password, data.old]
  hidden: [first-example, Zmlyc3QtZXhhbXBsZQ, second-example, third-example]
