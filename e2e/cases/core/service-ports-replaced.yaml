title: The desired ports replace a Service's current ones, and its cluster IP stays.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: collector }
      spec:
        selector: { app: collector }
        ports: [{ name: otlp, port: 4317 }, { name: legacy, port: 55680 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: collector }
  spec:
    selector: { app: collector }
    ports: [{ name: otlp, port: 4317 }, { name: jaeger, port: 14250 }]
expect:
  verdict: update
  triggers: ["spec.ports[port=55680,protocol=TCP]", "spec.ports[port=14250,protocol=TCP]"]
  classes: { spec.clusterIP: allocated }
  after: { "spec.ports[name=jaeger].port": 14250 }
  absent: ["spec.ports[name=legacy]"]
  kept: [spec.clusterIP, "spec.ports[name=otlp]"]
