title: An empty namespace selector is removed, also when its list changes length.
history:
  - by: tool
    object:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: x }
      spec: { ingress: [{ from: [{ podSelector: {}, namespaceSelector: {} }] }] }
desired:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: { name: x }
  spec: { ingress: [{ from: [{ podSelector: {} }, { ipBlock: { cidr: 192.0.2.0/24 } }] }] }
expect: { verdict: update, absent: ["spec.ingress[0].from[0].namespaceSelector"] }
