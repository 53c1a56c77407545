title: Quantities that the operator rewrites in canonical form are in sync.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec:
        ephemeral: { sizeLimit: 2048Mi }
        pod: { resources: { requests: { cpu: 1000m, memory: 0.5Gi }, limits: { cpu: 2 } } }
  - by: ensemble-operator
    merge:
      spec:
        ephemeral: { sizeLimit: 2Gi }
        pod: { resources: { requests: { cpu: "1", memory: 512Mi }, limits: { cpu: "2" } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec:
    ephemeral: { sizeLimit: 2048Mi }
    pod: { resources: { requests: { cpu: 1000m, memory: 0.5Gi }, limits: { cpu: 2 } } }
expect:
  verdict: in-sync
  classes: { spec.pod.resources: equivalent, spec.ephemeral.sizeLimit: equivalent }
