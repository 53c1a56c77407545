title: The order of a Service's ports has no meaning and does not trigger.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        ports: [{ name: http, port: 80 }, { name: metrics, port: 9090 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    ports: [{ name: metrics, port: 9090 }, { name: http, port: 80 }]
expect:
  verdict: in-sync
