title: An argument that a controller changed is put back, and one that it added stays.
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
              - name: app
                image: example.com/web:1
                args: [--level=1, --fast]
  - by: tuner
    strategic:
      spec:
        template:
          spec:
            containers:
              - name: app
                args: [--trace, --level=2, --fast]
desired: *same
expect:
  verdict: update
  after:
    spec.template.spec.containers[name=app].args: [--trace, --level=1, --fast]
