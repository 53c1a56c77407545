title: A ClusterIP Service becomes a NodePort one in place, and keeps its address.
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
    type: NodePort
    ports: [{ name: http, port: 80 }]
expect:
  verdict: update
  triggers: [spec.type]
  after: { spec.type: NodePort, spec.externalTrafficPolicy: Cluster }
  kept: [spec.clusterIP]
