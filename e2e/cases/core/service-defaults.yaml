title: A Service's default protocol, affinity and traffic policy, and its allocated node port, do not trigger.
history:
  - by: tool
    object: &unchanged
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        type: NodePort
        ports: [{ name: http, port: 80, targetPort: 8012 }]
desired: *unchanged
expect:
  verdict: in-sync
  classes:
    "spec.ports[port=80,protocol=TCP].nodePort": allocated
    spec.sessionAffinity: defaulted
    spec.externalTrafficPolicy: defaulted
