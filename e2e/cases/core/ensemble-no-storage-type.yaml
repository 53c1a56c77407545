title: With no storage type on either side, the storage that the operator chose is left alone.
rules:
  - { paths: [spec], compare: one-of, by: storageType, members: { persistence: persistence, ephemeral: ephemeral } }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 3 }
  - by: ensemble-operator
    merge: { spec: { persistence: { reclaimPolicy: Retain, claim: { accessModes: [ReadWriteOnce] } } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { replicas: 3 }
expect:
  verdict: in-sync
