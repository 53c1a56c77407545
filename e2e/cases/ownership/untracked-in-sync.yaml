title: A Service with no managedFields is in sync, its defaults and cluster IP notwithstanding.
history:
  - by: kubectl-create
    create:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { selector: { app: web }, ports: [{ name: http, port: 80 }] }
  - by: restore
    merge: { metadata: { managedFields: [{}] } }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec: { selector: { app: web }, ports: [{ name: http, port: 80 }] }
expect:
  verdict: in-sync
  classes: { spec.clusterIP: allocated }
