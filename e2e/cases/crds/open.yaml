# A custom resource with no schema: the API server keeps whatever it is given.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: brokers.cases.example.com }
spec:
  group: cases.example.com
  scope: Namespaced
  names: { kind: Broker, plural: brokers }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
