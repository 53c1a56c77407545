title: A changed stringData value triggers, and the plan shows no value, old, new or unchanged.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      stringData: { user: plain-example, password: first-example }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: login }
  stringData: { user: plain-example, password: second-example }
expect:
  verdict: update
  triggers: [data.password]
  hidden: [plain-example, cGxhaW4tZXhhbXBsZQ, first-example, Zmlyc3QtZXhhbXBsZQ, second-example, c2Vjb25kLWV4YW1wbGU]
  after: { data.password: c2Vjb25kLWV4YW1wbGU= }
  kept: [data.user]
