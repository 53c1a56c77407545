title: A rule has no effect unless every part of its match fits.
rules:
  - { match: { kind: Router }, paths: [spec.replicas], compare: ignore }
  - { match: { kind: Broker, group: other.example.com }, paths: [spec.replicas], compare: ignore }
  - { match: { kind: Broker, namespace: elsewhere }, paths: [spec.replicas], compare: ignore }
  - { match: { kind: Broker, name: events-2 }, paths: [spec.replicas], compare: ignore }
  - { match: { kind: Broker, labels: { tier: silver } }, paths: [spec.replicas], compare: ignore }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events, labels: { tier: gold } }
      spec: { replicas: 1 }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: events, labels: { tier: gold } }
  spec: { replicas: 3 }
expect:
  verdict: update
  triggers: [spec.replicas]
  after: { spec.replicas: 3 }
