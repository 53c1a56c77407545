title: A node port left in a ClusterIP Service is invalid, although the server would drop it on this one update.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: x }
      spec:
        selector: { app: x }
        ports: [{ name: a, port: 80, nodePort: 30021 }]
        type: NodePort
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: x }
  spec:
    selector: { app: x }
    ports: [{ name: a, port: 80, nodePort: 30021 }]
    type: ClusterIP
expect: { verdict: invalid, problems: [nodePort] }
