title: Turning session affinity off drops its defaulted settings.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { selector: { app: web }, sessionAffinity: ClientIP, ports: [{ port: 80 }] }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec: { selector: { app: web }, ports: [{ port: 80 }] }
expect:
  verdict: update
  triggers: [spec.sessionAffinity]
  absent: [spec.sessionAffinityConfig]
