title: An empty selector that a controller adds to a built-in kind has meaning, and is no padding.
history:
  - by: tool
    object:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: x }
      spec: { ingress: [{ from: [{ podSelector: {} }] }] }
  - by: op
    merge: { spec: { ingress: [{ from: [{ podSelector: {}, namespaceSelector: {} }] }] } }
desired:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: { name: x }
  spec: { ingress: [{ from: [{ podSelector: {} }] }] }
expect: { verdict: update }
