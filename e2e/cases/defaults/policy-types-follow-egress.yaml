title: Egress rules added to a NetworkPolicy take effect, because its defaulted policy types follow.
history:
  - by: tool
    object:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: web }
      spec:
        podSelector: {}
        ingress: [{ ports: [{ port: 8080 }] }]
desired:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: { name: web }
  spec:
    podSelector: {}
    ingress: [{ ports: [{ port: 8080 }] }]
    egress: [{ ports: [{ port: 5432 }] }]
expect:
  verdict: update
  triggers: [spec.egress]
  after: { spec.policyTypes: [Ingress, Egress], "spec.egress[0].ports[0].port": 5432 }
  kept: [spec.ingress]
