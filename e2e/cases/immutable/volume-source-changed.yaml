title: A volume's new source needs a recreate, although the refusal names no real field.
needsControllers: true
history:
  - by: tool
    object:
      apiVersion: v1
      kind: PersistentVolume
      metadata: { name: $NS }
      spec:
        accessModes: [ReadWriteMany]
        capacity: { storage: 1Gi }
        nfs: { server: a.example, path: /data }
desired:
  apiVersion: v1
  kind: PersistentVolume
  metadata: { name: $NS }
  spec:
    accessModes: [ReadWriteMany]
    capacity: { storage: 1Gi }
    nfs: { server: b.example, path: /data }
expect:
  verdict: recreate
  classes: { spec.nfs.server: immutable }
  impacts: [data-loss, recreate, finalizer]
