title: An env var and an annotation added by hand are both drift, and are removed.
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
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: app, image: "example.com/web:1", env: [{ name: MODE, value: fast }] }] }
  - by: kubectl-set
    strategic: { spec: { template: { spec: { containers: [{ name: app, env: [{ name: DEBUG, value: "1" }] }] } } } }
  - by: kubectl-edit
    merge: { metadata: { annotations: { ticket: "1234" } } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 1
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "example.com/web:1", env: [{ name: MODE, value: fast }] }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env[name=DEBUG]", metadata.annotations.ticket]
  classes: { "spec.template.spec.containers[name=app].env[name=DEBUG]": drifted, metadata.annotations.ticket: drifted }
  absent: ["spec.template.spec.containers[name=app].env[name=DEBUG]", metadata.annotations.ticket]
  kept: ["spec.template.spec.containers[name=app].env[name=MODE]"]
