title: A rollout that a person paused has drifted, and one that they restarted has not.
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
  - by: kubectl-rollout
    merge:
      spec:
        paused: true
        template:
          metadata:
            annotations: { kubectl.kubernetes.io/restartedAt: now }
desired: *same
expect:
  verdict: update
  triggers: [spec.paused]
  classes: { spec.paused: drifted }
  absent: [spec.paused]
  kept: [spec.template.metadata]
