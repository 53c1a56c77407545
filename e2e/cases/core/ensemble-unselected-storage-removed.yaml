title: A storage section that the storage type does not select triggers its own removal.
rules:
  - { paths: [spec], compare: one-of, by: storageType, members: { persistence: persistence, ephemeral: ephemeral } }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { storageType: ephemeral, ephemeral: { medium: Memory } }
  - by: ensemble-operator
    merge: { spec: { persistence: { reclaimPolicy: Retain, claim: { accessModes: [ReadWriteOnce] } } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { storageType: ephemeral, ephemeral: { medium: Memory } }
expect:
  verdict: update
  triggers: [spec.persistence]
  absent: [spec.persistence]
  kept: [spec.ephemeral]
