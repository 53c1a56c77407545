title: A key that server-side apply wrote through stringData is removed when desired renames it.
history:
  - by: kubectl
    apply:
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      stringData: { account: name-example, phrase: phrase-example }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: login }
  stringData: { login: name-example, phrase: phrase-example }
expect:
  verdict: update
  triggers: [data.account, data.login]
  hidden: [name-example, phrase-example]
  absent: [data.account]
  kept: [data.phrase]
