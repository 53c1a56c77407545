title: A privilege that the manifest never granted is drift, whatever the client that added it is called.
history:
  - by: tool
    object: &same
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
  - by: node-fetch # Lens goes by the name of its HTTP library
    strategic: { spec: { template: { spec: { containers: [{ name: app, securityContext: { privileged: true } }] } } } }
desired: *same
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].securityContext"]
  classes: { "spec.template.spec.containers[name=app].securityContext": drifted }
  absent: ["spec.template.spec.containers[name=app].securityContext.privileged"]
