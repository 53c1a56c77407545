title: A renamed Service port keeps its node port.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        type: NodePort
        ports: [{ name: web, port: 80 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    type: NodePort
    ports: [{ name: http, port: 80 }]
expect:
  verdict: update
  triggers: ["spec.ports[port=80,protocol=TCP].name"]
  after: { "spec.ports[port=80].name": http }
  kept: ["spec.ports[port=80].nodePort"]
