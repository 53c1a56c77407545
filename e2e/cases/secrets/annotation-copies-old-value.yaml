title: An annotation that copies a value which the Secret no longer has is not shown.
history:
  - by: kopf
    create:
      apiVersion: v1
      kind: Secret
      metadata:
        name: x
        annotations:
          kopf.zalando.org/last-handled-configuration: '{"data": {"p": "b2xkLWh1bnRlcjI="}}'
      stringData: { p: new-hunter2 }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: x }
  stringData: { p: new-hunter2 }
expect: { verdict: in-sync, hidden: [b2xkLWh1bnRlcjI=] }
