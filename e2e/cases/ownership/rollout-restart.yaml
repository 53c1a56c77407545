title: The annotation from `kubectl rollout restart` does not trigger, and stays through an update.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
  - by: kubectl-rollout
    strategic:
      spec: { template: { metadata: { annotations: { kubectl.kubernetes.io/restartedAt: "2025-01-01T00:00:00Z" } } } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 2
    selector: { matchLabels: { app: web } }
    template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
expect:
  verdict: update
  triggers: [spec.replicas]
  after: { spec.replicas: 2 }
  kept: [spec.template]
