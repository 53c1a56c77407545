# Two served versions with one schema, CEL rules, and a status that is not a subresource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: archives.cases.example.com }
spec:
  group: cases.example.com
  scope: Namespaced
  names: { kind: Archive, plural: archives }
  versions:
    - name: v1
      served: true
      storage: true
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            status: { type: object, properties: { phase: { type: string } } }
            spec:
              type: object
              x-kubernetes-validations:
                - rule: "!has(self.minCopies) || !has(self.maxCopies) || self.minCopies <= self.maxCopies"
                  message: minCopies must not exceed maxCopies
              properties:
                region:
                  type: string
                  maxLength: 63
                  x-kubernetes-validations: [{ rule: self == oldSelf, message: an archive cannot move }]
                minCopies: { type: integer }
                maxCopies: { type: integer }
                retentionDays: { type: integer }
    - name: v1beta1
      served: true
      storage: false
      schema: *schema
