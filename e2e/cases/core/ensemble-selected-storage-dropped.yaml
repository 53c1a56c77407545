title: The selected storage section is removed when desired has none, with the defaults the operator put in it.
rules:
  - { paths: [spec], compare: one-of, by: storageType, members: { persistence: persistence, ephemeral: ephemeral } }
  - { paths: [spec.persistence], compare: exact }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { storageType: persistence, persistence: { claim: { resources: { requests: { storage: 10Gi } } } } }
  - by: ensemble-operator
    merge: { spec: { persistence: { reclaimPolicy: Retain, claim: { accessModes: [ReadWriteOnce] } } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { storageType: persistence }
expect:
  verdict: update
  triggers: [spec.persistence]
  absent: [spec.persistence]
