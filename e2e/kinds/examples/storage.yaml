apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: minimal }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: full }
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  storageClassName: ""
  volumeName: ""
  selector: { matchLabels: {} }
  dataSource: { kind: PersistentVolumeClaim, name: minimal }
  resources: { requests: { storage: 1.5Gi } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: minimal-$NS }
spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Gi }, hostPath: { path: /data } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: full-$NS }
spec:
  accessModes: [ReadWriteMany]
  capacity: { storage: 2048Mi }
  storageClassName: ""
  mountOptions: []
  claimRef: { namespace: $NS, name: other }
  csi: { driver: csi.example, volumeHandle: a, readOnly: false, fsType: "" }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: minimal-$NS }
provisioner: csi.example
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: full-$NS }
provisioner: csi.example
parameters: { type: "" }
allowVolumeExpansion: false
mountOptions: []
allowedTopologies: [{ matchLabelExpressions: [{ key: zone, values: [a] }] }]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: minimal-$NS }
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: full-$NS }
spec: { attachRequired: false, volumeLifecycleModes: [], tokenRequests: [{ audience: "" }] }
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: { name: minimal-$NS }
driverName: csi.example
parameters: { iops: "1" }
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: { name: full-$NS, annotations: {} }
driverName: csi.example
parameters: { iops: "3000", tier: fast }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: restored }
spec:
  accessModes: [ReadWriteOnce]
  dataSourceRef: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly }
  resources: { requests: { storage: 1Gi } }
