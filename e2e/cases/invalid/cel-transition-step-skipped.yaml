title: A step that a transition rule forbids is invalid, not a recreate, when the field can change in place.
setup:
  - apiVersion: apiextensions.k8s.io/v1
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
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    version:
                      type: integer
                      x-kubernetes-validations: [{ rule: self <= oldSelf + 1, message: upgrade one version at a time }]
history:
  - by: kubectl-apply # gives the CRD time to be established
    object: { apiVersion: v1, kind: ConfigMap, metadata: { name: pause } }
  - by: kubectl-apply
    object:
      apiVersion: $NS.example.com/v1
      kind: Ledger
      metadata: { name: main }
      spec: { version: 14 }
settleSeconds: 2
desired:
  apiVersion: $NS.example.com/v1
  kind: Ledger
  metadata: { name: main }
  spec: { version: 16 }
expect:
  verdict: invalid
  problems: [one version at a time]
