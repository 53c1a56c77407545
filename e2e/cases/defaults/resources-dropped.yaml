title: Resources dropped from a container that Helm made are removed.
history:
  - by: helm
    create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers:
              - name: app
                image: registry.example/web:1
                resources: { limits: { memory: 1Gi } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].resources"]
  after: { "spec.template.spec.containers[name=app].resources": {} }
