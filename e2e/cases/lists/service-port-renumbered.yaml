title: A renumbered Service port replaces the old one, its defaulted target follows, and its node port stays.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        type: NodePort
        ports: [{ name: http, port: 80 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    type: NodePort
    ports: [{ name: http, port: 8080 }]
expect:
  verdict: update
  triggers: [spec.ports]
  after: { "spec.ports[0].port": 8080, "spec.ports[0].targetPort": 8080 }
  absent: ["spec.ports[1]"]
  kept: [spec.clusterIP, "spec.ports[name=http].nodePort"]
