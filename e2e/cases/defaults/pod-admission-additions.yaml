title: A Pod's image changes in place, and the token volume, tolerations and requests added on admission stay.
setup:
  - apiVersion: v1
    kind: ServiceAccount
    metadata: { name: runner }
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        serviceAccountName: runner
        containers:
          - name: app
            image: registry.example/web:1.0
            resources: { limits: { memory: 64Mi } }
desired:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    serviceAccountName: runner
    containers:
      - name: app
        image: registry.example/web:1.1
        resources: { limits: { memory: 64Mi } }
expect:
  verdict: update
  triggers: ["spec.containers[name=app].image"]
  after: { "spec.containers[name=app].image": "registry.example/web:1.1" }
  kept:
    - metadata.uid
    - spec.volumes
    - spec.tolerations
    - "spec.containers[name=app].volumeMounts"
    - "spec.containers[name=app].resources.requests"
