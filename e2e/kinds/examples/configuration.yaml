apiVersion: v1
kind: ConfigMap
metadata: { name: minimal }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: full }
immutable: false
data: { mode: fast, empty: "" }
binaryData: { blob: AAEC, none: "" }
---
apiVersion: v1
kind: Secret
metadata: { name: minimal }
---
apiVersion: v1
kind: Secret
metadata: { name: full }
type: ""
data: { key: c2VjcmV0, empty: "" }
stringData: { plain: hunter2 }
---
apiVersion: v1
kind: Namespace
metadata: { name: minimal-$NS }
---
apiVersion: v1
kind: Namespace
metadata: { name: full-$NS, labels: { team: shop } }
spec: {}
status: {}
---
apiVersion: v1
kind: LimitRange
metadata: { name: minimal }
spec: { limits: [] }
---
apiVersion: v1
kind: LimitRange
metadata: { name: full }
spec:
  limits:
    - { type: Container, max: { example.com/widget: 4 }, min: { example.com/widget: 0 } }
    - { type: PersistentVolumeClaim, max: { storage: 1024Gi } }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: minimal }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: full }
spec:
  hard: { pods: 1000, requests.cpu: 0.5, limits.memory: 2048Mi }
  scopes: []
  scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: In, values: [unused] }] }
---
apiVersion: v1
kind: Node
metadata: { name: minimal-$NS }
---
apiVersion: v1
kind: Node
metadata: { name: full-$NS }
spec: { unschedulable: false, podCIDR: 10.244.0.0/24, taints: [{ key: reserved, value: "", effect: NoSchedule }] }
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: { name: minimal }
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: { name: full }
spec: { holderIdentity: "", leaseDurationSeconds: 15, leaseTransitions: 0, renewTime: "2025-01-01T00:00:00.000000Z" }
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: minimal-$NS }
value: 0
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: full-$NS }
value: 1000
globalDefault: false
description: ""
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: minimal-$NS }
handler: runc
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: full-$NS }
handler: kata
overhead: { podFixed: { cpu: 0.25 } }
scheduling: { nodeSelector: {}, tolerations: [{ operator: Exists }] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: minimal }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: full }
spec: { maxUnavailable: 0, selector: {}, unhealthyPodEvictionPolicy: AlwaysAllow }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: floor }
spec: { minAvailable: 50% }
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: { name: first-version }
spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: other } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: minimal }
spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: other } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: full }
spec:
  maxReplicas: 3
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: other }
  behavior: { scaleDown: { stabilizationWindowSeconds: 0 } }
  metrics:
    - { type: Resource, resource: { name: memory, target: { type: AverageValue, averageValue: 0.5Gi } } }
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 1000 } } }
