title: A NetworkPolicy with one empty rule allows everything, so it differs from one with no rules.
history:
  - by: tool
    object:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: web }
      spec:
        podSelector: {}
        policyTypes: [Egress]
        egress: []
desired:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: { name: web }
  spec:
    podSelector: {}
    policyTypes: [Egress]
    egress: [{}]
expect:
  verdict: update
  triggers: [spec.egress]
  after: { spec.egress: [{}], spec.podSelector: {} }
