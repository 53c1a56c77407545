title: A Job's empty selector is in sync with the one that the server generated, and is no reason to run the Job again.
history:
  - by: tool
    object: &same
      apiVersion: batch/v1
      kind: Job
      metadata: { name: migrate }
      spec:
        selector: {}
        template: { spec: { restartPolicy: Never, containers: [{ name: app, image: "example.com/migrate:1" }] } }
desired: *same
expect:
  verdict: in-sync
