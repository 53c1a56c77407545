title: Dropping an empty key from the manifest does not remove the value that a controller put there, which no manifest ever had.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Secret
      metadata: { name: serving }
      data: { tls.key: "" }
  - by: cert-rotator
    merge: { data: { tls.key: bWFkZS11cC1rZXk= } }
desired:
  apiVersion: v1
  kind: Secret
  metadata: { name: serving }
expect:
  verdict: in-sync
