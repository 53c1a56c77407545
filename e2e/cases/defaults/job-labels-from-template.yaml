title: The labels that a Job without any inherits from its template do not trigger, though its creator owns them.
history:
  - by: helm
    create:
      apiVersion: batch/v1
      kind: Job
      metadata: { name: migrate }
      spec:
        template:
          metadata: { labels: { app: migrate } }
          spec:
            restartPolicy: Never
            containers: [{ name: app, image: "registry.example/migrate:1.0" }]
settleSeconds: 1
desired:
  apiVersion: batch/v1
  kind: Job
  metadata: { name: migrate }
  spec:
    template:
      metadata: { labels: { app: migrate } }
      spec:
        restartPolicy: Never
        containers: [{ name: app, image: "registry.example/migrate:1.0" }]
expect:
  verdict: in-sync
