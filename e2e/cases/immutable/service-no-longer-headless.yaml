title: Giving a headless Service an address needs a recreate, although the server accepts the update and ignores it.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        clusterIP: None
        ports: [{ name: http, port: 80 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    ports: [{ name: http, port: 80 }]
expect:
  verdict: recreate
  triggers: [spec.clusterIP]
