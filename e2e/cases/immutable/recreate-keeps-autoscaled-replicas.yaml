title: An autoscaler's replica count survives a recreate when desired has none.
history:
  - by: helm
    create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers:
              - name: app
                image: registry.example/web:1.0
  - by: kube-controller-manager
    subresource: scale
    merge: { spec: { replicas: 6 } }
settleSeconds: 1
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    selector: { matchLabels: { app: web, tier: front } }
    template:
      metadata: { labels: { app: web, tier: front } }
      spec:
        containers:
          - name: app
            image: registry.example/web:1.0
expect:
  verdict: recreate
  after: { spec.selector.matchLabels.tier: front }
  kept: [spec.replicas]
