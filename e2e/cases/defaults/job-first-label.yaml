title: A Job's first label triggers alone, and the labels that it inherited ride along.
history:
  - by: tool
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: { name: x }
      spec:
        template:
          metadata: { labels: { app: x } }
          spec: { containers: [{ name: c, image: "registry.example/web:1" }], restartPolicy: Never }
desired:
  apiVersion: batch/v1
  kind: Job
  metadata: { name: x, labels: { team: a } }
  spec:
    template:
      metadata: { labels: { app: x } }
      spec: { containers: [{ name: c, image: "registry.example/web:1" }], restartPolicy: Never }
expect: { verdict: update, triggers: [metadata.labels.team] }
