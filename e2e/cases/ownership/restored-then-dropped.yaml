title: An env var that the previous manifest had is removed, although a restore from backup made its tool the owner of every field.
history:
  - by: velero-server
    create: &old
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            {
              containers:
                [
                  {
                    name: app,
                    image: "example.com/web:1",
                    env: [{ name: MODE, value: fast }, { name: DEBUG, value: "1" }],
                  },
                ],
            }
  - by: tool
    object: *old
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "example.com/web:1", env: [{ name: MODE, value: fast }] }] }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env[name=DEBUG]"]
  classes: { "spec.template.spec.containers[name=app].env[name=DEBUG]": removed }
  absent: ["spec.template.spec.containers[name=app].env[name=DEBUG]"]
  kept: ["spec.template.spec.containers[name=app].env[name=MODE]"]
