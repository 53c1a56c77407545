title: An ExternalName Service gets an address in place.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { type: ExternalName, externalName: a.example.com }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec: { type: ClusterIP, clusterIP: None, ports: [{ port: 80 }] }
expect:
  verdict: update
  absent: [spec.externalName]
  kept: [metadata.uid]
  impacts: [service-type, service-address]
