title: A change to the headless service is reported under its own path, not the client service's.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { clientService: { annotations: { scrape: "true" } }, headlessService: { annotations: { scrape: "true" } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { clientService: { annotations: { scrape: "true" } }, headlessService: { annotations: { scrape: "false" } } }
expect:
  verdict: update
  triggers: [spec.headlessService]
  after: { spec.headlessService.annotations.scrape: "false" }
  kept: [spec.clientService]
