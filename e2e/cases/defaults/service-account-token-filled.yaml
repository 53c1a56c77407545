title: A Secret shell that a controller fills is in sync.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      type: Opaque
      data: {}
  - { by: token-controller, merge: { data: { token: ZmlsbGVkLWV4YW1wbGU= } } }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: login }
  type: Opaque
  data: {}
expect:
  verdict: in-sync
  classes: { data: foreign }
  hidden: [ZmlsbGVkLWV4YW1wbGU]
