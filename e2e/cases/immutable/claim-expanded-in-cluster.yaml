title: A claim that was expanded in the cluster keeps its size and its data when an unchanged size is applied with a new label.
setup:
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: { name: $NS }
    provisioner: disks.example.com
    allowVolumeExpansion: true
history:
  - by: tool
    object: &claim
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec:
        storageClassName: $NS
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 2Gi } }
  - by: kube-controller-manager
    merge: { spec: { volumeName: $NS-volume } }
  - by: kube-controller-manager
    subresource: status
    merge: { status: { phase: Bound, accessModes: [ReadWriteOnce], capacity: { storage: 2Gi } } }
  - by: volume-grower
    merge: { spec: { resources: { requests: { storage: 3Gi } } } }
  - by: kube-controller-manager
    subresource: status
    merge: { status: { capacity: { storage: 3Gi } } }
desired:
  <<: *claim
  metadata: { name: data, labels: { release: two } }
expect:
  verdict: update
  triggers: [metadata.labels]
  after: { metadata.labels.release: two, spec.resources.requests.storage: 3Gi }
  kept: [metadata.uid, spec.volumeName]
