title: A Job's parallelism changes in place.
history:
  - by: tool
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: { name: migrate }
      spec:
        completions: 2
        parallelism: 1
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
    completions: 2
    parallelism: 2
    template:
      metadata: { labels: {} }
      spec:
        restartPolicy: Never
        containers: [{ name: app, image: "registry.example/migrate:1" }]
expect: { verdict: update, triggers: [spec.parallelism], kept: [metadata.uid] }
