title: When replicas change, the unset tag, affinity and cluster domain are cleared, and the operator's other defaults stay.
rules:
  - { paths: [spec.image.tag, spec.pod.affinity, spec.clusterDomain], compare: if-set }
  - { paths: [spec.pod.serviceAccountName], compare: default, value: default }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 1, image: { repository: example.com/quorum } }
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
  verdict: update
  triggers: [spec.replicas]
  classes: { spec.image.tag: ride-along, spec.pod.affinity: ride-along, spec.clusterDomain: ride-along }
  after: { spec.replicas: 3 }
  absent: [spec.image.tag, spec.pod.affinity, spec.clusterDomain]
  kept: [spec.pod.serviceAccountName, spec.ports]
