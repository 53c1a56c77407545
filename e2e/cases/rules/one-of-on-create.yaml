title: An unselected member is left out of a create.
rules:
  - paths: [spec]
    compare: one-of
    by: storageType
    members: { persistence: persistence, ephemeral: ephemeral }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: main }
  spec:
    storageType: ephemeral
    ephemeral: { medium: Memory }
    persistence: { reclaimPolicy: Retain }
expect: { verdict: create, absent: [spec.persistence] }
