title: An affinity that desired sets replaces the operator's default whole, and is not merged with it.
rules:
  - { paths: [spec.image.tag, spec.pod.affinity, spec.clusterDomain], compare: if-set }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 3 }
  - by: ensemble-operator
    merge:
      spec:
        pod:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: kubernetes.io/hostname }]
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec:
    replicas: 3
    pod:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: ssd, operator: Exists }] }]
expect:
  verdict: update
  triggers: [spec.pod.affinity]
  absent: [spec.pod.affinity.podAntiAffinity]
  after:
    "spec.pod.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].key": ssd
