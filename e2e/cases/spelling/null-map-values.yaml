title: Nulls in maps, which the server stored as empty strings for Helm, are in sync.
history:
  - by: helm
    create:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: x, labels: { l: null }, annotations: { q: null } }
      data: { a: null, b: c }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: x, labels: { l: null }, annotations: { q: null } }
  data: { a: null, b: c }
expect: { verdict: in-sync }
