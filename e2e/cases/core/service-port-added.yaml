title: A port added to a Service is applied, and its cluster IP stays.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: collector }
      spec:
        selector: { app: collector }
        ports: [{ name: otlp, port: 4317 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: collector }
  spec:
    selector: { app: collector }
    ports: [{ name: otlp, port: 4317 }, { name: zipkin, port: 9411 }]
expect:
  verdict: update
  triggers: ["spec.ports[port=9411,protocol=TCP]"]
  classes: { spec.clusterIP: allocated }
  after: { "spec.ports[name=zipkin].port": 9411 }
  kept: [spec.clusterIP, "spec.ports[name=otlp]"]
