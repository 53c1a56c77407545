title: The command that made a Secret is not shown, however short its value.
history:
  - by: op
    create:
      apiVersion: v1
      kind: Secret
      metadata:
        name: x
        annotations:
          kubernetes.io/change-cause: kubectl create secret generic x --from-literal=p=zq7xw
      stringData: { p: zq7xw }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: x }
  stringData: { p: zq7xw }
expect: { verdict: in-sync, hidden: [zq7xw] }
