title: A stale uid, resourceVersion and status in an exported manifest neither trigger nor block a change.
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
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    uid: 00000000-0000-4000-8000-000000000001
    resourceVersion: "7"
    generation: 12
    creationTimestamp: "2020-01-01T00:00:00Z"
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          - name: app
            image: registry.example/web:1.1
  status: { observedGeneration: 12, replicas: 3, readyReplicas: 3 }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].image"]
  after: { "spec.template.spec.containers[name=app].image": "registry.example/web:1.1" }
  kept: [metadata.uid, metadata.creationTimestamp]
