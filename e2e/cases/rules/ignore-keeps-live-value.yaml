title: An ignored field does not trigger, and keeps its live value when another field does.
rules:
  - { match: { group: apps, kind: Deployment }, paths: [spec.replicas], compare: ignore }
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
  - by: kube-controller-manager
    merge: { spec: { replicas: 3 } }
    subresource: scale
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 2
    selector: { matchLabels: { app: web } }
    template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:2" }] } }
expect:
  verdict: update
  triggers: ["spec.template.spec.containers[name=app].image"]
  classes: { spec.replicas: ignored }
  after: { "spec.template.spec.containers[name=app].image": "example.com/web:2", spec.replicas: 3 }
