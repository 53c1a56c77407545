title: A Job gains parallelism in place, keeping its defaulted completions.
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
  metadata: { name: x }
  spec:
    template:
      metadata: { labels: { app: x } }
      spec: { containers: [{ name: c, image: "registry.example/web:1" }], restartPolicy: Never }
    parallelism: 3
expect: { verdict: update, triggers: [spec.parallelism] }
