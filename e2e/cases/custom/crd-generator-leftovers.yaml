title: A CRD is in sync despite a status stub and the empty and false values that the server drops.
history:
  - by: tool
    object:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: { name: notes.$NS.cases.example.com }
      spec:
        group: $NS.cases.example.com
        scope: Namespaced
        preserveUnknownFields: false
        names: { kind: Note, plural: notes, shortNames: [] }
        versions:
          - name: v1
            served: true
            storage: true
            additionalPrinterColumns: []
            schema: { openAPIV3Schema: { type: object, properties: { text: { type: string } } } }
      status: { acceptedNames: { kind: "", plural: "" }, conditions: [], storedVersions: [] }
desired:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: notes.$NS.cases.example.com }
  spec:
    group: $NS.cases.example.com
    scope: Namespaced
    preserveUnknownFields: false
    names: { kind: Note, plural: notes, shortNames: [] }
    versions:
      - name: v1
        served: true
        storage: true
        additionalPrinterColumns: []
        schema: { openAPIV3Schema: { type: object, properties: { text: { type: string } } } }
  status: { acceptedNames: { kind: "", plural: "" }, conditions: [], storedVersions: [] }
expect:
  verdict: in-sync
