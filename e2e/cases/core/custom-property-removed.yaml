title: A dotted property dropped from a custom resource is removed, and its neighbour stays.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events }
      spec: { server: { replicas: 3, config: { log.retention.hours: 72, num.partitions: 6 } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: events }
  spec: { server: { replicas: 3, config: { num.partitions: 6 } } }
expect:
  verdict: update
  triggers: ['spec.server.config["log.retention.hours"]']
  classes: { 'spec.server.config["log.retention.hours"]': removed }
  absent: ['spec.server.config["log.retention.hours"]']
  kept: ['spec.server.config["num.partitions"]']
