title: Exclusions that the platform appends to a webhook's atomic namespace selector do not trigger while the manifest is unchanged there.
history:
  - by: tool
    object: &same
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: { name: policy-$NS }
      webhooks: # without rules, it is never called
        - name: check.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          failurePolicy: Ignore
          clientConfig: { service: { namespace: $NS, name: policy } }
          namespaceSelector: { matchExpressions: [{ key: example.com/exempt, operator: DoesNotExist }] }
  - by: admissionsenforcer
    json:
      - op: add
        path: /webhooks/0/namespaceSelector/matchExpressions/-
        value: { key: kubernetes.azure.com/managedby, operator: NotIn, values: [aks] }
desired: *same
expect:
  verdict: in-sync
