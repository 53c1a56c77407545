title: Joining two NetworkPolicy peers into one triggers, and its empty pod selector is kept.
history:
  - by: tool
    object:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: web }
      spec:
        podSelector: {}
        ingress:
          - from:
              - namespaceSelector: { matchLabels: { team: edge } }
              - podSelector: {}
desired:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: { name: web }
  spec:
    podSelector: {}
    ingress:
      - from:
          - namespaceSelector: { matchLabels: { team: edge } }
            podSelector: {}
expect:
  verdict: update
  triggers: [spec.ingress]
  after:
    "spec.ingress[0].from": [{ namespaceSelector: { matchLabels: { team: edge } }, podSelector: {} }]
