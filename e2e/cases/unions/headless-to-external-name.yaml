title: A headless Service becomes an ExternalName in place.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { clusterIP: None, ports: [{ port: 80 }] }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec: { type: ExternalName, externalName: a.example.com }
expect: { verdict: update, absent: [spec.clusterIP], kept: [metadata.uid] }
