title: A port number that gains a second protocol is a second port.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { selector: { app: web }, ports: [{ name: dns, port: 53 }] }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    ports: [{ name: dns, port: 53 }, { name: udp, port: 53, protocol: UDP }]
expect:
  verdict: update
  triggers: ["spec.ports[port=53,protocol=UDP]"]
  kept: ["spec.ports[name=dns]"]
