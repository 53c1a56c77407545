title: Replicas set with `kubectl scale` stay through an update when desired has none, though the manager is named kubectl.
history:
  - by: kubectl-apply
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
  - by: kubectl
    merge: { spec: { replicas: 3 } }
    subresource: scale
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    selector: { matchLabels: { app: web } }
    template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:2" }] } }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].image"]
  after: { "spec.template.spec.containers[name=app].image": "example.com/web:2", spec.replicas: 3 }
