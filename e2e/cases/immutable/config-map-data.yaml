title: An immutable ConfigMap's data needs a recreate, which loses another controller's annotation and says so.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      immutable: true
      data: { mode: slow }
  - { by: auditor, merge: { metadata: { annotations: { audited: "yes" } } } }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  immutable: true
  data: { mode: fast }
expect:
  verdict: recreate
  classes: { data.mode: immutable }
  impacts: [recreate, recreate-loses]
  absent: [metadata.annotations.audited]
