title: A bound claim cannot shrink in place, so a smaller size needs a recreate.
needsControllers: true
setup:
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: { name: $NS }
    provisioner: disks.example.com
    allowVolumeExpansion: true
history:
  - by: tool
    object:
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
desired:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: data }
  spec:
    storageClassName: $NS
    accessModes: [ReadWriteOnce]
    resources: { requests: { storage: 1Gi } }
expect:
  verdict: recreate
  triggers: [spec.resources.requests.storage]
  after: { spec.resources.requests.storage: 1Gi }
