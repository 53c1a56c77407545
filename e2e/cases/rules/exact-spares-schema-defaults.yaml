title: An exact rule removes another controller's list item, and schema defaults still do not trigger.
rules:
  - { paths: [spec], compare: exact }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { listeners: [{ port: 443 }] }
  - by: debug-controller
    apply:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { listeners: [{ port: 6060 }] }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { listeners: [{ port: 443 }] }
expect:
  verdict: update
  triggers: ["spec.listeners[port=6060,protocol=TCP]"]
  after: { spec.listeners: [{ port: 443, protocol: TCP }] }
  kept: [spec.timeoutSeconds]
