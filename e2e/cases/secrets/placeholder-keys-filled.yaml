title: Empty Secret keys that a controller has filled keep their values when something else triggers.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: serving, labels: { release: "1" } }
      type: kubernetes.io/tls
      data: { tls.crt: "", tls.key: "" }
  - by: cert-rotator
    merge: { data: { tls.crt: bWFkZS11cC1jZXJ0, tls.key: bWFkZS11cC1rZXk= } }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: serving, labels: { release: "2" } }
  type: kubernetes.io/tls
  data: { tls.crt: "", tls.key: "" }
expect:
  verdict: update
  triggers: [metadata.labels.release]
  hidden: [bWFkZS11cC1rZXk=, made-up-key]
  after: { metadata.labels.release: "2" }
  kept: [data]
