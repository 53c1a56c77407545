title: A Service's selector, labels and annotations are updated too, and another controller's annotation stays.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata:
        name: collector
        labels: { tier: edge }
      spec:
        selector: { app: collector, track: blue }
        ports: [{ name: otlp, port: 4317 }]
  - by: dns-controller
    merge: { metadata: { annotations: { dns.example.com/record: collector.internal } } }
desired:
  apiVersion: v1
  kind: Service
  metadata:
    name: collector
    labels: { tier: core }
    annotations: { example.com/scrape: "true" }
  spec:
    selector: { app: collector }
    ports: [{ name: otlp, port: 4317 }]
expect:
  verdict: update
  triggers: [spec.selector, metadata.labels, metadata.annotations]
  classes: { 'metadata.annotations["dns.example.com/record"]': foreign }
  after:
    spec.selector: { app: collector }
    metadata.labels.tier: core
    'metadata.annotations["example.com/scrape"]': "true"
  kept: [spec.clusterIP, 'metadata.annotations["dns.example.com/record"]']
