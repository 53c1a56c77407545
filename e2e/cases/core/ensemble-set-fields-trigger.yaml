title: A tag and a cluster domain trigger once desired sets them, and every changed field is reported.
rules:
  - { paths: [spec.image.tag, spec.pod.affinity, spec.clusterDomain], compare: if-set }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { image: { repository: example.com/quorum, pullPolicy: Always } }
  - by: ensemble-operator
    merge: { spec: { image: { tag: "3.9" }, clusterDomain: cluster.local } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec:
    image: { repository: example.com/mirror, tag: "3.10", pullPolicy: IfNotPresent }
    clusterDomain: corp.example
expect:
  verdict: update
  triggers: [spec.image.repository, spec.image.tag, spec.image.pullPolicy, spec.clusterDomain]
  after:
    spec.image: { repository: example.com/mirror, tag: "3.10", pullPolicy: IfNotPresent }
    spec.clusterDomain: corp.example
