title: Policy types follow when the last egress rule is dropped.
history:
  - by: helm
    create:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: web }
      spec: { podSelector: {}, egress: [{ ports: [{ port: 53 }] }] }
desired:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: { name: web }
  spec: { podSelector: {} }
expect:
  verdict: update
  triggers: [spec.egress]
  classes: { spec.policyTypes: ride-along }
  after: { spec.policyTypes: [Ingress] }
