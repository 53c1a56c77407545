title: Switching to ephemeral storage removes the persistence section, with the defaults the operator put in it.
rules:
  - { paths: [spec], compare: one-of, by: storageType, members: { persistence: persistence, ephemeral: ephemeral } }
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
  spec: { storageType: ephemeral, ephemeral: { medium: Memory } }
expect:
  verdict: update
  triggers: [spec.storageType, spec.persistence, spec.ephemeral]
  after: { spec.storageType: ephemeral, spec.ephemeral.medium: Memory }
  absent: [spec.persistence]
