title: An environment variable moves from a literal value to a reference.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers:
              - name: app
                image: registry.example/web:1.0
                env: [{ name: REGION, value: north }]
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          - name: app
            image: registry.example/web:1.0
            env: [{ name: REGION, valueFrom: { configMapKeyRef: { name: settings, key: region } } }]
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].env[name=REGION]"]
  after:
    "spec.template.spec.containers[name=app].env":
      - { name: REGION, valueFrom: { configMapKeyRef: { name: settings, key: region } } }
