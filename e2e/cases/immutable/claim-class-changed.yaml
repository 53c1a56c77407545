title: A new storage class needs a recreate, which may lose the data and waits for a finalizer.
needsControllers: true
history:
  - by: tool
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 1Gi } }
        storageClassName: slow
desired:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: data }
  spec:
    accessModes: [ReadWriteOnce]
    resources: { requests: { storage: 1Gi } }
    storageClassName: fast
expect:
  verdict: recreate
  classes: { spec.storageClassName: immutable }
  impacts: [data-loss, recreate, finalizer]
