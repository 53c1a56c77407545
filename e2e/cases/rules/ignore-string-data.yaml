title: A rule on stringData holds for data.
rules: [{ paths: [stringData.a], compare: ignore }]
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: x }
      stringData: { a: hunter22 }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: x }
  stringData: { a: hunter33 }
expect: { verdict: in-sync }
