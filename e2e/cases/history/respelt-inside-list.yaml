title: Values that an operator respelt inside an atomic list stay through a change to that list.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec:
        groups:
          - name: a
            every: 1m
            cpu: 0.5
            tags: []
  - by: broker-operator
    merge:
      spec:
        groups:
          - { name: a, every: 1m0s, cpu: 500m }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: main }
  spec:
    groups:
      - name: a
        every: 1m
        cpu: 0.5
        tags: []
      - { name: b }
expect:
  verdict: update
  triggers: ["spec.groups[1]"]
  kept: ["spec.groups[0]"]
