# A field that is immutable once set, by a CEL rule other than the plain `self == oldSelf`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: attachments.cases.example.com }
spec:
  group: cases.example.com
  scope: Namespaced
  names: { kind: Attachment, plural: attachments }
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
                target:
                  type: string
                  maxLength: 63
                  x-kubernetes-validations:
                    [{ rule: "oldSelf == '' || self == oldSelf", message: target is immutable once set }]
