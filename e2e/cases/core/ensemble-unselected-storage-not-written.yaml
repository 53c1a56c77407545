title: A desired storage section that the storage type does not select is not compared.
rules:
  - { paths: [spec], compare: one-of, by: storageType, members: { persistence: persistence, ephemeral: ephemeral } }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { storageType: ephemeral, ephemeral: { medium: Memory } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec:
    storageType: ephemeral
    ephemeral: { medium: Memory }
    persistence: { claim: { resources: { requests: { storage: 10Gi } } } }
expect:
  verdict: in-sync
