title: An empty clusterIP asks for allocation, so a port change keeps the allocated address.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: collector }
      spec:
        selector: { app: collector }
        clusterIP: ""
        ports: [{ name: otlp, port: 4317 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: collector }
  spec:
    selector: { app: collector }
    clusterIP: ""
    ports: [{ name: otlp, port: 4317, targetPort: 14317 }]
expect:
  verdict: update
  triggers: ["spec.ports[port=4317,protocol=TCP].targetPort"]
  after: { "spec.ports[name=otlp].targetPort": 14317 }
  kept: [spec.clusterIP, spec.clusterIPs]
