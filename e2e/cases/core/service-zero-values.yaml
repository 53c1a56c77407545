title: Empty strings and a zero node port in a Service mean unset, so the server's values do not trigger.
history:
  - by: tool
    object: &unchanged
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        type: NodePort
        sessionAffinity: ""
        externalTrafficPolicy: ""
        ports: [{ name: http, port: 80, targetPort: 8012, protocol: "", nodePort: 0 }]
desired: *unchanged
expect:
  verdict: in-sync
