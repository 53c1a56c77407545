title: In a keyed list, a dropped item is removed, while another controller's item and field stay.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { listeners: [{ port: 80, name: http }, { port: 443, name: https }] }
  - by: certificate-controller
    apply:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { listeners: [{ port: 443, certificate: edge-tls }, { port: 8089, name: challenge }] }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { listeners: [{ port: 443, name: https }] }
expect:
  verdict: update
  triggers: ["spec.listeners[port=80,protocol=TCP]"]
  classes: { "spec.listeners[port=8089,protocol=TCP]": foreign }
  absent: ["spec.listeners[port=80]"]
  kept: ["spec.listeners[port=443].certificate", "spec.listeners[port=8089]"]
