title: An autoscaler's dropped behaviour goes, with the defaults that were filled into it.
history:
  - by: kubectl
    apply:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: { name: web }
      spec:
        scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
        maxReplicas: 4
        behavior: { scaleDown: { stabilizationWindowSeconds: 60 } }
desired:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: web }
  spec:
    scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
    maxReplicas: 4
    minReplicas: 1
expect: { verdict: update, triggers: [spec.behavior], absent: [spec.behavior] }
