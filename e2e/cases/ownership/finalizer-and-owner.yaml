title: Another controller's finalizer and owner reference stay through an update, beside desired's own finalizer.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events, finalizers: [example.com/backup] }
      spec: { replicas: 1 }
  - by: tenant-controller
    merge:
      metadata:
        finalizers: [example.com/backup, example.com/tenant]
        ownerReferences:
          - apiVersion: unserved.example.com/v1
            kind: Tenant
            name: blue
            uid: 00000000-0000-4000-8000-000000000001
desired:
  apiVersion: cases.example.com/v1
  kind: Broker
  metadata: { name: events, finalizers: [example.com/backup] }
  spec: { replicas: 3 }
expect:
  verdict: update
  triggers: [spec.replicas]
  after: { spec.replicas: 3 }
  kept: [metadata.finalizers, metadata.ownerReferences]
