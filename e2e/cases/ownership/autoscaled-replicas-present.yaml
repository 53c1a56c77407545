title: A replica count in desired triggers against the autoscaler's.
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
  - by: kube-controller-manager
    merge: { spec: { replicas: 3 } }
    subresource: scale
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 1
    selector: { matchLabels: { app: web } }
    template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
expect:
  verdict: update
  triggers: [spec.replicas]
  classes: { spec.replicas: drifted }
  after: { spec.replicas: 1 }
