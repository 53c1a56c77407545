title: A status in desired does not trigger when status is a subresource.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Router
      metadata: { name: edge }
      spec: { description: edge }
  - by: router-controller
    merge: { status: { phase: Ready } }
    subresource: status
desired:
  apiVersion: cases.example.com/v1
  kind: Router
  metadata: { name: edge }
  spec: { description: edge }
  status: { phase: Pending }
expect:
  verdict: in-sync
