title: A refusal that quotes the whole Secret shows none of it, nor the values under a misspelt field.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      stringData: { password: first-example }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: login }
  stringData: { password: first-example }
  stringdata: { token: second-example }
expect:
  verdict: invalid
  problems: [stringdata]
  hidden: [first-example, Zmlyc3QtZXhhbXBsZQ, second-example]
