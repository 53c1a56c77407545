title: A new image in a Job needs a recreate, and its generated selector does not trigger.
history:
  - by: tool
    object:
      apiVersion: batch/v1
      kind: Job
      metadata: { name: migrate }
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: app
                image: registry.example/migrate:1.0
desired:
  apiVersion: batch/v1
  kind: Job
  metadata: { name: migrate }
  spec:
    template:
      spec:
        restartPolicy: Never
        containers:
          - name: app
            image: registry.example/migrate:1.1
expect:
  verdict: recreate
  triggers: ["spec.template.spec.containers[name=app].image"]
  classes: { "spec.template.spec.containers[name=app].image": immutable }
  after: { "spec.template.spec.containers[name=app].image": "registry.example/migrate:1.1" }
