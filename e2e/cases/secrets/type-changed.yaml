title: A new Secret type needs a recreate, which keeps the data.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      stringData: { username: plain-example, password: first-example }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: login }
  type: kubernetes.io/basic-auth
  stringData: { username: plain-example, password: first-example }
expect:
  verdict: recreate
  triggers: [type]
  classes: { type: immutable }
  hidden: [first-example, Zmlyc3QtZXhhbXBsZQ]
  after: { type: kubernetes.io/basic-auth }
  kept: [data]
