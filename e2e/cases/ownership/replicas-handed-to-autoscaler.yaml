title: Dropping replicas for an autoscaler that has not scaled yet does not shrink the Deployment to one pod.
setup:
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: { name: web }
    spec: { scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }, minReplicas: 2, maxReplicas: 8 }
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 5
        selector: { matchLabels: { app: web } }
        template:
          { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    selector: { matchLabels: { app: web } }
    template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:2" }] } }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].image"]
  after: { "spec.template.spec.containers[name=app].image": "example.com/web:2", spec.replicas: 5 }
