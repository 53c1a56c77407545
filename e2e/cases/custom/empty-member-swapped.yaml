title: An empty section of our own is removed from a list item, and not taken for padding.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: x }
      spec: { l: [{ n: a, selfSigned: {} }, { n: z }] }
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: x }
  spec: { l: [{ n: a, ca: { s: x } }] }
expect: { verdict: update, absent: ["spec.l[0].selfSigned"] }
