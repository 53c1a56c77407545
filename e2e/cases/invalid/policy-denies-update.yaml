title: A change that an admission policy denies only on update is invalid, and never deletes the Namespace.
setup:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: { name: $NS }
    spec:
      matchConstraints:
        namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: $NS } }
        resourceRules:
          [{ apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [namespaces], resourceNames: [$NS] }]
      validations:
        - expression: "!has(oldObject.metadata.labels.tier) || object.metadata.labels.tier == oldObject.metadata.labels.tier"
          message: the tier is fixed
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: { name: $NS }
    spec: { policyName: $NS, validationActions: [Deny] }
history:
  - by: helm
    merge: { metadata: { labels: { tier: production } } }
settleSeconds: 3
desired:
  apiVersion: v1
  kind: Namespace
  metadata: { name: $NS, labels: { tier: test } }
expect:
  verdict: invalid
  problems: [the tier is fixed]
