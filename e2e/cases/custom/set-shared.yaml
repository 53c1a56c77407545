title: A value dropped from a set is removed, and another controller's value stays.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { hosts: [a.example.com, b.example.com] }
  - by: dns-controller
    apply:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { hosts: [c.example.com] }
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { hosts: [a.example.com] }
expect:
  verdict: update
  triggers: [spec.hosts]
  after: { spec.hosts: [a.example.com, c.example.com] }
