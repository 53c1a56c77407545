title: An autoscaler's metrics, reordered by a round trip through autoscaling/v1, do not trigger.
history:
  - by: tool
    object: &scaler
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: { name: web }
      spec:
        scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
        minReplicas: 1
        maxReplicas: 4
        metrics:
          - &cpu { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 60 } } }
          - &memory {
              type: Resource,
              resource: { name: memory, target: { type: Utilization, averageUtilization: 70 } },
            }
  - by: kube-controller-manager # stands for the round trip, which puts cpu last
    merge: { spec: { metrics: [*memory, *cpu] } }
desired: *scaler
expect:
  verdict: in-sync
