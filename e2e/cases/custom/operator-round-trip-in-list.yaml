title: The null timestamp that an operator's write leaves inside a list's pod template does not trigger, nor do its annotations.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: queue }
      spec:
        groups:
          - name: east
            count: 2
            podTemplate:
              spec: { containers: [{ name: app, env: [{ name: MODE, value: fast }] }] }
  - by: queue-operator
    merge:
      metadata: { annotations: { queue.example.com/id: a1b2 } }
      spec:
        groups:
          - name: east
            count: 2
            podTemplate:
              metadata: {}
              spec: { containers: [{ name: app, env: [{ name: MODE, value: fast }] }] }
  - by: queue-operator
    json: [{ op: add, path: /spec/groups/0/podTemplate/metadata, value: { creationTimestamp: null } }]
desired: *same
expect:
  verdict: in-sync
