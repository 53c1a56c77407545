title: A new StorageClass parameter needs a recreate, although the refusal does not say immutable.
history:
  - by: tool
    object:
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: { name: $NS }
      provisioner: disks.example.com
      parameters: { tier: fast }
desired:
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: { name: $NS }
  provisioner: disks.example.com
  parameters: { tier: fast, encrypted: "true" }
expect:
  verdict: recreate
  triggers: [parameters]
  after: { parameters: { tier: fast, encrypted: "true" } }
