title: A NodePort Service becomes an ExternalName in place, and gives up its address and node port.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        type: NodePort
        ports: [{ name: http, port: 80, targetPort: 8012 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    type: ExternalName
    externalName: gateway.example.com
expect:
  verdict: update
  triggers: [spec.type, spec.externalName, spec.selector, spec.ports]
  after: { spec.type: ExternalName, spec.externalName: gateway.example.com }
  absent: [spec.clusterIP, spec.clusterIPs, spec.ports, spec.selector, spec.externalTrafficPolicy]
  kept: [metadata.uid]
