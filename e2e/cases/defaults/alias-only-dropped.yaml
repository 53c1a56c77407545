title: A service account that was named only by its deprecated alias is removed when dropped.
history:
  - by: kubectl-apply
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: x }
      spec:
        selector: { matchLabels: { app: x } }
        template:
          metadata: { labels: { app: x } }
          spec: { containers: [{ name: c, image: "registry.example/web:1" }], serviceAccount: a }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: x }
  spec:
    selector: { matchLabels: { app: x } }
    template:
      metadata: { labels: { app: x } }
      spec: { containers: [{ name: c, image: "registry.example/web:1" }] }
expect: { verdict: update, absent: [spec.template.spec.serviceAccountName] }
