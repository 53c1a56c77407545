title: A conversion webhook dropped from a CRD goes whole, with the caBundle that an injector put inside it.
history:
  - by: tool
    object:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: { name: ledgers.$NS.example.com }
      spec:
        group: $NS.example.com
        scope: Namespaced
        names: { kind: Ledger, plural: ledgers }
        versions: &versions [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
        conversion: # with one version, it is never called
          strategy: Webhook
          webhook: { conversionReviewVersions: [v1], clientConfig: { service: { namespace: $NS, name: convert } } }
  - by: ca-injector
    json:
      - op: add
        path: /spec/conversion/webhook/clientConfig/caBundle
        # A throwaway certificate, as the server takes only one that parses.
        value: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSHdNSUdqb0FNQ0FRSUNGRmhVemlzdVhaVzJMdHNjdlBkeVBDY0F0NUpuTUFVR0F5dGxjREFOTVFzd0NRWUQKVlFRRERBSmpZVEFnRncweU5qRXlNekV4TURBek5UZGFHQTh5TVRJMk1USXdOekV3TURNMU4xb3dEVEVMTUFrRwpBMVVFQXd3Q1kyRXdLakFGQmdNclpYQURJUURvMyt1eGNNQnNTRmhLdUxxcllIMmZTem9DOXd4UVN6cTdwcTRQCnBaUkovYU1UTUJFd0R3WURWUjBUQVFIL0JBVXdBd0VCL3pBRkJnTXJaWEFEUVFCeW5RcnlxOVRmMU1QVWFvZTkKZkMrWmpjT1RZTXo1V1VROHllZHV4b1NrSmFtMHRtNTB6cUhSUDBsQzlkY2gyMGU2RVBQOWpud3A4Q25FNHNzVwpwTUVLCi0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
settleSeconds: 1
desired:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: ledgers.$NS.example.com }
  spec:
    group: $NS.example.com
    scope: Namespaced
    names: { kind: Ledger, plural: ledgers }
    versions: *versions
expect:
  verdict: update
  triggers: [spec.conversion]
  after: { spec.conversion: { strategy: None } }
