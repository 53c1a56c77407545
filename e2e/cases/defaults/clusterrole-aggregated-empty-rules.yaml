title: An aggregated ClusterRole with an empty list of rules is in sync with the rules gathered into it.
needsControllers: true
setup:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: $NS-part
      labels: { example.com/aggregate-to: $NS }
    rules: [{ apiGroups: [""], resources: [configmaps], verbs: [get] }]
history:
  - by: tool
    object: &unchanged
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: { name: $NS-all }
      aggregationRule:
        clusterRoleSelectors: [{ matchLabels: { example.com/aggregate-to: $NS } }]
      rules: []
settleSeconds: 2
desired: *unchanged
expect:
  verdict: in-sync
