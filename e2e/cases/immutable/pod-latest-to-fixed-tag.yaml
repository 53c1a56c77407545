title: A Pod moves from latest to a fixed tag in place, keeping the defaulted pull policy that cannot change.
setup:
  - apiVersion: v1
    kind: ServiceAccount
    metadata: { name: runner }
history:
  - by: helm
    create:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        serviceAccountName: runner
        containers: [{ name: app, image: "registry.example/web:latest" }]
desired:
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    serviceAccountName: runner
    containers: [{ name: app, image: "registry.example/web:1.1" }]
expect:
  verdict: update
  triggers: ["spec.containers[name=app].image"]
  kept: [metadata.uid, "spec.containers[name=app].imagePullPolicy"]
