title: A restored object's last-applied annotation shows what its manifest has dropped.
history:
  - by: velero-server
    create:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: main
        annotations:
          {
            kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"main"},"data":{"a":"1","b":"2"}}',
          }
      data: { a: "1", b: "2", c: "3" }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: main }
  data: { a: "1" }
expect:
  verdict: update
  triggers: [data.b]
  classes: { data.b: removed, data.c: foreign }
