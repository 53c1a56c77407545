title: What `kubectl label` and `kubectl annotate` add is drift, but operational marks stay, whoever wrote them.
history:
  - by: tool
    object: &same
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web, labels: { app: web } }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          { metadata: { labels: { app: web } }, spec: { containers: [{ name: app, image: "example.com/web:1" }] } }
  - by: kubectl-label
    merge: { metadata: { labels: { audit: skip } } }
  - by: kubectl-annotate
    merge:
      metadata:
        annotations:
          { note: temporary, kubernetes.io/change-cause: first release, reconcile.fluxcd.io/requestedAt: "1735689600" }
  - by: kubectl-patch
    merge:
      {
        spec:
          { template: { metadata: { annotations: { kubectl.kubernetes.io/restartedAt: "2025-01-01T00:00:00Z" } } } },
      }
desired: *same
expect:
  verdict: update
  triggers: [metadata.labels.audit, metadata.annotations.note]
  classes: { metadata.labels.audit: drifted, metadata.annotations.note: drifted }
  absent: [metadata.labels.audit, metadata.annotations.note]
  kept:
    - 'metadata.annotations["kubernetes.io/change-cause"]'
    - 'metadata.annotations["reconcile.fluxcd.io/requestedAt"]'
    - spec.template
