title: An annotation by which a person protects a live object from its deployer stays.
history:
  - by: tool
    object: &same
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: main }
      data: { a: "1" }
  - by: kubectl-annotate
    merge:
      metadata:
        annotations: { helm.sh/resource-policy: keep }
desired: *same
expect: { verdict: in-sync }
