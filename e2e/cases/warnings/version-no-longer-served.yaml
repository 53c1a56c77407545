title: An apiVersion that is gone is invalid, and the plan names the one that is served.
desired:
  apiVersion: policy/v1beta1
  kind: PodDisruptionBudget
  metadata: { name: web }
  spec: { maxUnavailable: 1 }
expect: { verdict: invalid, problems: [It serves it as policy/v1.] }
