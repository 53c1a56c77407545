title: An ignored field that the live object lacks is not added.
rules: [{ paths: [spec.tuning.threads], compare: ignore }]
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { size: 1 }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: main }
  spec: { size: 2, tuning: { threads: 4 } }
expect:
  verdict: update
  triggers: [spec.size]
  classes: { spec.tuning.threads: ignored }
  absent: [spec.tuning]
