apiVersion: streaming.example.com/v1
kind: Ensemble
metadata:
  name: quorum
  namespace: streaming
  annotations:
    driftgate.io/note: >-
      Five rules stand in for an operator's compare-and-copy function. Only the switch of storage triggers. The
      unset tag, affinity and domain ride along; empty values, the service account and the quantities are
      equivalent.
spec:
  replicas: 3
  image:
    repository: registry.example/quorum
  pod:
    serviceAccountName: ""
    nodeSelector: {}
    tolerations: []
    resources:
      requests:
        cpu: "0.5"
        memory: 1024Mi
  storageType: ephemeral
  ephemeral:
    medium: Memory
