title: A node selector that admission extended on create is in sync, as a recreate would give the same Pod again.
setup:
  - apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: { name: $NS }
    handler: sandbox
    scheduling: { nodeSelector: { pool: sandbox } }
  - apiVersion: v1
    kind: ServiceAccount
    metadata: { name: runner }
history:
  - by: kubectl-apply
    object:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        serviceAccountName: runner
        runtimeClassName: $NS
        nodeSelector: { kubernetes.io/os: linux }
        containers: [{ name: app, image: "registry.example/web:1.0" }]
desired:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    serviceAccountName: runner
    runtimeClassName: $NS
    nodeSelector: { kubernetes.io/os: linux }
    containers: [{ name: app, image: "registry.example/web:1.0" }]
expect:
  verdict: in-sync
