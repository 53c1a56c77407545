title: An env var that `kubectl rollout undo` brought back is removed when the newer manifest is applied again.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template: &old
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: app, image: "example.com/web:1", env: [{ name: LEGACY_MODE, value: "on" }] }] }
  - by: tool
    object: &new
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:2" }] } }
  - by: kubectl # the undo is a JSON patch under this manager
    json: [{ op: replace, path: /spec/template, value: *old }]
desired: *new
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].image", "spec.template.spec.containers[name=app].env"]
  after: { "spec.template.spec.containers[name=app].image": "example.com/web:2" }
  absent: ["spec.template.spec.containers[name=app].env"]
