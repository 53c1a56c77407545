title: Quantities that the server rewrites in canonical form do not trigger.
history:
  - by: tool
    object: &unchanged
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
                image: registry.example/web:1.0
                resources:
                  limits: { cpu: 1000m, memory: 1024Mi }
                  requests: { cpu: 0.25, memory: 0.5Gi }
desired: *unchanged
expect:
  verdict: in-sync
  classes: { "spec.template.spec.containers[name=app].resources.limits.memory": equivalent }
