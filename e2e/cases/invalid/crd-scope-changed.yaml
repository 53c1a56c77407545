title: A new scope for a CRD is invalid, as a recreate would delete every object of its kind.
history:
  - by: helm
    create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: { name: ledgers.$NS.example.com }
      spec:
        group: $NS.example.com
        scope: Namespaced
        names: { kind: Ledger, plural: ledgers }
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema: { type: object }
settleSeconds: 1
desired:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: ledgers.$NS.example.com }
  spec:
    group: $NS.example.com
    scope: Cluster
    names: { kind: Ledger, plural: ledgers }
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema: { type: object }
expect:
  verdict: invalid
  problems: [scope]
