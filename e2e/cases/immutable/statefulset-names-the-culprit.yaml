title: Of a StatefulSet's changes, only the one that cannot be made in place is immutable.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: { name: web }
      spec:
        replicas: 0
        serviceName: a
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: app, image: "registry.example/web:1" }] }
desired:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: { name: web }
  spec:
    replicas: 0
    serviceName: b
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec: { containers: [{ name: app, image: "registry.example/web:2" }] }
expect:
  verdict: recreate
  classes:
    spec.serviceName: immutable
    spec.template.spec.containers[name=app].image: changed
