title: A controller's padding stays quiet after an update has made the list ours.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { groups: [{ name: east, count: 1 }] }
  - by: queue-operator
    json:
      - op: add
        path: /spec/groups/0/metadata
        value: { creationTimestamp: null }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: main }
  spec: { groups: [{ name: east, count: 2 }] }
expect: { verdict: update, triggers: ["spec.groups[0].count"] }
