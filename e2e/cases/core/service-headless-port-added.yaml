title: A port added to a headless Service is applied, and it stays headless.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: collector }
      spec:
        selector: { app: collector }
        clusterIP: None
        ports: [{ name: otlp, port: 4317 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: collector }
  spec:
    selector: { app: collector }
    clusterIP: None
    ports: [{ name: otlp, port: 4317 }, { name: zipkin, port: 9411 }]
expect:
  verdict: update
  triggers: ["spec.ports[port=9411,protocol=TCP]"]
  after: { spec.clusterIP: None, "spec.ports[name=zipkin].port": 9411 }
