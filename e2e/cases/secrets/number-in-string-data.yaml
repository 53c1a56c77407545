title: A number in stringData is invalid, and is not shown.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      stringData: { pin: "1234" }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: login }
  stringData: { pin: 86753091 }
expect: { verdict: invalid, problems: [stringData], hidden: ["86753091"] }
