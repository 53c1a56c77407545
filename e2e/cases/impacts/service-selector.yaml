title: A new selector moves a Service's traffic.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { selector: { app: web }, ports: [{ port: 80 }] }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec: { selector: { app: shop }, ports: [{ port: 80 }] }
expect: { verdict: update, impacts: [service-selector] }
