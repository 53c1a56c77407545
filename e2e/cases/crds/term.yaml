# Rules that name no single field: one at the root, and one that ties two fields together.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: terms.cases.example.com }
spec:
  group: cases.example.com
  scope: Namespaced
  names: { kind: Term, plural: terms }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations: [{ rule: "!has(oldSelf.spec.owner) || self.spec.owner == oldSelf.spec.owner" }]
          properties:
            spec:
              type: object
              properties:
                owner: { type: string, maxLength: 63 }
                size: { type: integer }
                renewal:
                  type: object
                  x-kubernetes-validations: [{ rule: "!has(self.jitter) || has(self.days)" }]
                  properties: { days: { type: integer }, jitter: { type: integer } }
