title: Moving a Service to an address that another holds is invalid, although a dry-run create does not notice.
history:
  - by: helm
    create:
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
    clusterIP: 10.96.0.1 # held by the kubernetes Service
    selector: { app: web }
    ports: [{ name: http, port: 80 }]
expect:
  verdict: invalid
  problems: [10.96.0.1]
