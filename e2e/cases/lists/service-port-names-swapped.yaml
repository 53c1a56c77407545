title: Node ports follow their names when two Service ports trade numbers.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        type: NodePort
        ports: [{ name: a, port: 80 }, { name: b, port: 81 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    type: NodePort
    ports: [{ name: a, port: 81 }, { name: b, port: 80 }]
expect:
  verdict: update
  triggers: [spec.ports]
  kept: ["spec.ports[name=a].nodePort", "spec.ports[name=b].nodePort"]
