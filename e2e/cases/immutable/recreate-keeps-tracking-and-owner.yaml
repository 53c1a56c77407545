title: A recreate takes along Helm's metadata and an owner reference, and is in sync afterwards.
history:
  - by: helm
    create:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        labels: { app.kubernetes.io/managed-by: Helm }
        annotations: { meta.helm.sh/release-name: web }
      immutable: true
      data: { mode: slow }
  - by: tenant-controller
    merge:
      metadata:
        ownerReferences:
          - apiVersion: unserved.example.com/v1
            kind: Tenant
            name: blue
            uid: 00000000-0000-4000-8000-000000000001
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  immutable: true
  data: { mode: fast }
expect:
  verdict: recreate
  impacts: [recreate]
  kept: [metadata.labels, metadata.annotations, metadata.ownerReferences]
