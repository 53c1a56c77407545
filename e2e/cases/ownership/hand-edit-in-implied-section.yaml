title: Resources set by hand are drift, although Helm owns the empty section around them.
history:
  - by: helm
    create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: x }
      spec:
        selector: { matchLabels: { app: x } }
        template:
          metadata: { labels: { app: x } }
          spec: { containers: [{ name: c, image: "registry.example/web:1" }] }
  - by: kubectl-set
    strategic:
      spec:
        template: { spec: { containers: [{ name: c, resources: { limits: { cpu: 1 } } }] } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: x }
  spec:
    selector: { matchLabels: { app: x } }
    template:
      metadata: { labels: { app: x } }
      spec: { containers: [{ name: c, image: "registry.example/web:1" }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=c].resources"]
  classes: { "spec.template.spec.containers[name=c].resources": drifted }
