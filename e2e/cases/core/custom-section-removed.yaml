title: A whole section dropped from a custom resource is removed, leaving no empty shell.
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
  spec: { server: { replicas: 3 } }
expect:
  verdict: update
  triggers: [spec.server.config]
  classes: { spec.server.config: removed }
  absent: [spec.server.config]
  kept: [spec.server.replicas]
