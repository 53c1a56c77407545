title: A deployer that inherited every field of a bound claim does not make the binder's marks the manifest's to remove.
history:
  - by: kubectl-apply
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data, labels: { chart: store-1 } }
      spec: &spec { accessModes: [ReadWriteOnce], storageClassName: disk, resources: { requests: { storage: 1Gi } } }
  - by: kube-controller-manager
    merge:
      metadata: { annotations: { pv.kubernetes.io/bind-completed: "yes", pv.kubernetes.io/bound-by-controller: "yes" } }
      spec: { volumeName: volume-$NS }
  # A move to server-side apply folds the older entries into one. It includes the last-applied annotation, which so
  # tells what the manifest of this very manager had.
  - by: argocd-controller
    merge:
      metadata:
        managedFields:
          - manager: argocd-controller
            operation: Apply
            apiVersion: v1
            fieldsType: FieldsV1
            fieldsV1:
              f:metadata:
                f:annotations:
                  .: {}
                  f:kubectl.kubernetes.io/last-applied-configuration: {}
                  f:pv.kubernetes.io/bind-completed: {}
                  f:pv.kubernetes.io/bound-by-controller: {}
                f:finalizers: { .: {}, 'v:"kubernetes.io/pvc-protection"': {} }
                f:labels: { .: {}, f:chart: {} }
              f:spec:
                f:accessModes: {}
                f:resources: { f:requests: { .: {}, f:storage: {} } }
                f:storageClassName: {}
                f:volumeMode: {}
                f:volumeName: {}
desired:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: data, labels: { chart: store-2 } }
  spec: *spec
expect:
  verdict: update
  triggers: [metadata.labels.chart]
  after: { metadata.labels.chart: store-2 }
  kept:
    - spec.volumeName
    - metadata.finalizers
    - 'metadata.annotations["pv.kubernetes.io/bind-completed"]'
    - 'metadata.annotations["pv.kubernetes.io/bound-by-controller"]'
