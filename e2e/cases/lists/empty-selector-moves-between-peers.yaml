title: An empty selector that moves to another peer triggers.
history:
  - by: tool
    object:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: x }
      spec:
        ingress:
          - { from: [{ podSelector: {}, namespaceSelector: {} }] }
          - { from: [{ podSelector: {} }] }
desired:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: { name: x }
  spec: { ingress: [{ from: [{ podSelector: {} }] }, { from: [{ podSelector: {} }] }] }
expect: { verdict: update }
