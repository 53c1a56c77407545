title: A value is recognised in an annotation as Go's JSON spells it.
history:
  - by: syncer
    create:
      apiVersion: v1
      kind: Secret
      metadata:
        name: x
        annotations:
          configmanagement.gke.io/declared-config: '{"kind":"Secret","stringData":{"p":"hunter2\u0026more"}}'
      stringData: { p: hunter2&more }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: x }
  stringData: { p: hunter2&more }
expect: { verdict: in-sync, hidden: [hunter2] }
