title: A quantity rule with a key wildcard tells a respelled amount from a changed one.
rules:
  - { paths: ["spec.limits.*"], compare: quantity }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events }
      spec: { limits: { cpu: 500m, memory: 1Gi, disk: 1G } }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: events }
  spec: { limits: { cpu: 0.5, memory: 1024Mi, disk: 1Gi } }
expect:
  verdict: update
  triggers: [spec.limits.disk]
  classes: { spec.limits.cpu: equivalent, spec.limits.memory: equivalent }
  after: { spec.limits.disk: 1Gi }
