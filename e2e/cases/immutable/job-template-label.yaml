title: A new label on a Job's pods needs a recreate, although the old Job's generated labels could not be created again.
history:
  - by: tool
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: { name: migrate }
      spec:
        backoffLimit: 1
        template:
          metadata: { labels: {} }
          spec:
            restartPolicy: Never
            containers: [{ name: app, image: "registry.example/migrate:1" }]
desired:
  apiVersion: batch/v1
  kind: Job
  metadata: { name: migrate }
  spec:
    backoffLimit: 1
    template:
      metadata: { labels: { team: shop } }
      spec:
        restartPolicy: Never
        containers: [{ name: app, image: "registry.example/migrate:1" }]
expect: { verdict: recreate, triggers: [spec.template.metadata.labels.team] }
