title: Two Service ports with the same number and protocol are invalid, not merged into one.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        ports: [{ name: http, port: 80 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    ports: [{ name: http, port: 80 }, { name: web, port: 80 }]
expect:
  verdict: invalid
  problems: [ports]
