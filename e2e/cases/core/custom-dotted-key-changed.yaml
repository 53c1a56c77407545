title: A key with dots is one key, distinct from the nested path that is spelled alike.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events }
      spec: { config: { log.level: info, log: { level: info } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: events }
  spec: { config: { log.level: debug, log: { level: info } } }
expect:
  verdict: update
  triggers: ['spec.config["log.level"]']
  classes: { 'spec.config["log.level"]': changed }
  after: { 'spec.config["log.level"]': debug }
  kept: [spec.config.log.level]
