title: The rule with the most specific path wins, wherever it stands in the list.
rules:
  - { paths: [spec.tuning.security], compare: exact }
  - { paths: [spec.tuning.security.nonce], compare: ignore }
  - { paths: [spec.tuning], compare: ignore }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events }
      spec: { tuning: { threads: 4, security: { tls: false, nonce: a } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: events }
  spec: { tuning: { threads: 8, security: { tls: true, nonce: b } } }
expect:
  verdict: update
  triggers: [spec.tuning.security.tls]
  after: { spec.tuning: { threads: 4, security: { tls: true, nonce: a } } }
