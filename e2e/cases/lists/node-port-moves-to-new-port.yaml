title: An allocated node port yields to a new port that asks for it.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: x }
      spec:
        selector: { app: x }
        ports: [{ name: a, port: 80, nodePort: 30041 }]
        type: NodePort
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: x }
  spec:
    selector: { app: x }
    ports: [{ name: a, port: 80 }, { name: b, port: 81, nodePort: 30041 }]
    type: NodePort
expect: { verdict: update, after: { "spec.ports[name=b].nodePort": 30041 } }
