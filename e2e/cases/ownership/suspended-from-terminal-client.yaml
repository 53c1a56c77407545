title: A CronJob that a person suspended from k9s has drifted, although its manifest does not mention the field.
history:
  - by: tool
    object: &same
      apiVersion: batch/v1
      kind: CronJob
      metadata: { name: backup }
      spec:
        schedule: "0 3 * * *"
        jobTemplate:
          {
            spec:
              {
                template:
                  { spec: { restartPolicy: Never, containers: [{ name: app, image: "example.com/backup:1" }] } },
              },
          }
  - by: k9s
    merge: { spec: { suspend: true } }
desired: *same
expect:
  verdict: update
  triggers: [spec.suspend]
  classes: { spec.suspend: drifted }
  after: { spec.suspend: false }
