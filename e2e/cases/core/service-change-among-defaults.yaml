title: Only the changed target port of a NodePort Service triggers, and its node port stays.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        type: NodePort
        ports: [{ name: http, port: 80, targetPort: 8012 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    type: NodePort
    ports: [{ name: http, port: 80, targetPort: 8013 }]
expect:
  verdict: update
  triggers: ["spec.ports[port=80,protocol=TCP].targetPort"]
  classes:
    "spec.ports[port=80,protocol=TCP].targetPort": changed
    "spec.ports[port=80,protocol=TCP].nodePort": allocated
    spec.sessionAffinity: defaulted
  after: { "spec.ports[name=http].targetPort": 8013 }
  kept: [spec.clusterIP, "spec.ports[name=http].nodePort"]
