title: Defaults that an operator writes into the spec do not trigger while desired leaves them unset.
rules:
  - { paths: [spec.image.tag, spec.pod.affinity, spec.clusterDomain], compare: if-set }
  - { paths: [spec.pod.serviceAccountName], compare: default, value: default }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 3, image: { repository: example.com/quorum } }
  - by: ensemble-operator
    merge:
      spec:
        image: { tag: "3.9" }
        clusterDomain: cluster.local
        ports: [{ name: client, containerPort: 2181 }]
        pod:
          serviceAccountName: default
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: kubernetes.io/hostname }]
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { replicas: 3, image: { repository: example.com/quorum } }
expect:
  verdict: in-sync
  classes: { spec.ports: foreign }
