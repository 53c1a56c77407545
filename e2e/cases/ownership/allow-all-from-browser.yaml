title: A rule that allows everything, added to a deny-all NetworkPolicy from a web console, is drift.
history:
  - by: tool
    object: &same
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: closed }
      spec: { podSelector: {}, policyTypes: [Ingress] }
  - by: Mozilla # the start of a browser's user agent
    merge: { spec: { ingress: [{}] } }
desired: *same
expect:
  verdict: update
  triggers: [spec.ingress]
  classes: { spec.ingress: drifted }
  absent: [spec.ingress]
