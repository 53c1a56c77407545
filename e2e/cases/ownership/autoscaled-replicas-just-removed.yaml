title: Dropping replicas from desired does not reset a count that an autoscaler has taken over.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 2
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
    selector: { matchLabels: { app: web } }
    template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
expect:
  verdict: in-sync
