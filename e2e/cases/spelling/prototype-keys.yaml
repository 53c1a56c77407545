title: Keys that JavaScript objects inherit are ordinary data.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { __proto__: a, constructor: b }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  data: { __proto__: c, toString: d }
expect:
  verdict: update
  triggers: [data.__proto__, data.constructor, data.toString]
  after: { data.__proto__: c, data.toString: d }
