title: A capability that a controller adds is drift, and one that it drops is not.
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
              - name: app
                image: example.com/web:1
                securityContext:
                  capabilities:
                    add: [CHOWN]
                    drop: [KILL]
  - by: agent
    strategic:
      spec:
        template:
          spec:
            containers:
              - name: app
                securityContext:
                  capabilities:
                    add: [CHOWN, SYS_ADMIN]
                    drop: [KILL, MKNOD]
desired: *same
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].securityContext.capabilities.add[1]"]
  classes: { "spec.template.spec.containers[name=app].securityContext.capabilities.add[1]": drifted }
  after:
    spec.template.spec.containers[name=app].securityContext.capabilities:
      add: [CHOWN]
      drop: [KILL, MKNOD]
