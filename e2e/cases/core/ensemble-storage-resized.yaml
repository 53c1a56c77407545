title: Inside the selected storage section, only the changed field triggers and the operator's volume mode stays.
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
    merge: { spec: { persistence: { claim: { volumeMode: Filesystem } } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { storageType: persistence, persistence: { claim: { resources: { requests: { storage: 20Gi } } } } }
expect:
  verdict: update
  triggers: [spec.persistence.claim.resources.requests.storage]
  after: { spec.persistence.claim.resources.requests.storage: 20Gi }
  kept: [spec.persistence.claim.volumeMode]
