title: A blank caBundle, be it empty or a lone line break, is in sync with the bundle that an injector put in its place.
history:
  - by: tool
    object: &same
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: { name: defaults-$NS }
      webhooks: # without rules, they are never called
        - name: first.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          failurePolicy: Ignore
          clientConfig: { caBundle: Cg==, service: { namespace: $NS, name: defaults } }
        - name: second.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          failurePolicy: Ignore
          clientConfig: { caBundle: "", service: { namespace: $NS, name: defaults } }
  - by: ca-injector
    strategic:
      webhooks:
        - { name: first.example.com, clientConfig: { caBundle: ZXhhbXBsZQ== } }
        - { name: second.example.com, clientConfig: { caBundle: ZXhhbXBsZQ== } }
desired: *same
expect:
  verdict: in-sync
