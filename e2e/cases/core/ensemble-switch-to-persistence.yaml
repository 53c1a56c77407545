title: Switching to persistent storage removes the ephemeral section.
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
  spec: { storageType: persistence, persistence: { claim: { resources: { requests: { storage: 10Gi } } } } }
expect:
  verdict: update
  triggers: [spec.storageType, spec.persistence, spec.ephemeral]
  after: { spec.persistence.claim.resources.requests.storage: 10Gi }
  absent: [spec.ephemeral]
