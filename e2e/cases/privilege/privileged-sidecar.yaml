title: A privileged container that a controller adds goes whole, and its plain one stays.
history:
  - by: tool
    object: &same
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector:
          matchLabels: { app: web }
        template:
          metadata:
            labels: { app: web }
          spec:
            containers:
              - { name: app, image: "example.com/web:1" }
  - by: agent
    strategic:
      spec:
        template:
          spec:
            containers:
              - name: root
                image: a
                securityContext: { privileged: true }
              - { name: proxy, image: b }
desired: *same
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=root]"]
  classes: { "spec.template.spec.containers[name=root]": drifted }
  absent: ["spec.template.spec.containers[name=root]"]
  kept: ["spec.template.spec.containers[name=proxy]"]
