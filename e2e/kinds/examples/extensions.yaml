# None of these matches a request or names a backend that is dialled.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: minimal-$NS }
webhooks:
  - {
      name: a.hooks.example,
      clientConfig: { service: { namespace: $NS, name: absent } },
      sideEffects: None,
      admissionReviewVersions: [v1],
    }
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: full-$NS }
webhooks:
  - name: a.hooks.example
    clientConfig: { service: { namespace: $NS, name: absent, path: "" }, caBundle: "" }
    sideEffects: None
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    timeoutSeconds: 5
    namespaceSelector: { matchExpressions: [] }
    matchConditions: [{ name: never, expression: "false" }]
    rules: [{ apiGroups: [unserved.example], apiVersions: [v1], resources: [things], operations: [CREATE] }]
    reinvocationPolicy: IfNeeded
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: minimal-$NS }
webhooks:
  - {
      name: a.hooks.example,
      clientConfig: { service: { namespace: $NS, name: absent } },
      sideEffects: None,
      admissionReviewVersions: [v1],
    }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: full-$NS }
webhooks:
  - name: a.hooks.example
    clientConfig: { service: { namespace: $NS, name: absent, path: "" }, caBundle: "" }
    sideEffects: None
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    timeoutSeconds: 5
    namespaceSelector: { matchExpressions: [] }
    matchConditions: [{ name: never, expression: "false" }]
    rules: [{ apiGroups: [unserved.example], apiVersions: [v1], resources: [things], operations: [CREATE] }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: minimal-$NS }
spec:
  matchConstraints:
    { resourceRules: [{ apiGroups: [unserved.example], apiVersions: [v1], resources: [things], operations: [CREATE] }] }
  validations: [{ expression: "true" }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: full-$NS }
spec:
  failurePolicy: Ignore
  matchConstraints:
    {
      resourceRules: [{ apiGroups: [unserved.example], apiVersions: [v1], resources: [things], operations: [CREATE] }],
      excludeResourceRules: [],
      objectSelector: { matchLabels: {} },
    }
  variables: [{ name: ok, expression: "true" }]
  validations: [{ expression: variables.ok, message: "", reason: Forbidden }]
  auditAnnotations: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: minimal-$NS }
spec: { policyName: minimal-$NS, validationActions: [Audit] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: full-$NS }
spec:
  policyName: full-$NS
  validationActions: [Warn, Audit]
  paramRef: { selector: {}, namespace: "", parameterNotFoundAction: Allow }
  matchResources:
    { resourceRules: [{ apiGroups: [unserved.example], apiVersions: [v1], resources: [things], operations: [CREATE] }] }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: minimals.$NS.example }
spec:
  group: $NS.example
  scope: Namespaced
  names: { plural: minimals, kind: Minimal }
  versions: [{ name: v1, served: false, storage: true, schema: { openAPIV3Schema: { type: object } } }]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: fulls.$NS.example, creationTimestamp: null }
spec:
  group: $NS.example
  scope: Cluster
  preserveUnknownFields: false
  conversion:
    strategy: Webhook
    webhook:
      { conversionReviewVersions: [v1], clientConfig: { service: { namespace: $NS, name: absent }, caBundle: "" } }
  names: { plural: fulls, kind: Full, shortNames: [] }
  versions:
    - name: v1
      served: false
      storage: true
      deprecated: false
      subresources: { status: {} }
      additionalPrinterColumns: [{ name: Size, type: integer, jsonPath: .size, priority: 0, description: "" }]
      schema:
        openAPIV3Schema:
          type: object
          required: []
          properties:
            size: { type: integer, minimum: 0, exclusiveMinimum: false, default: 0, nullable: false }
            tags: { type: array, default: [], items: { type: string, description: "", nullable: false } }
            extra: { type: object, properties: {}, additionalProperties: { type: string, nullable: false } }
status: { acceptedNames: { kind: "", plural: "" }, conditions: [], storedVersions: [] }
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1.minimal.$NS.example }
spec: { group: minimal.$NS.example, version: v1, groupPriorityMinimum: 1, versionPriority: 1 }
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1.full.$NS.example }
spec:
  {
    group: full.$NS.example,
    version: v1,
    groupPriorityMinimum: 1,
    versionPriority: 1,
    insecureSkipTLSVerify: false,
    caBundle: "",
  }
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: { name: minimal-$NS }
spec: { priorityLevelConfiguration: { name: global-default } }
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: { name: full-$NS }
spec:
  priorityLevelConfiguration: { name: global-default }
  matchingPrecedence: 0
  distinguisherMethod: { type: ByUser }
  rules:
    - subjects: [{ kind: User, user: { name: $NS } }, { kind: Group, group: { name: $NS } }]
      resourceRules: [{ verbs: [get], apiGroups: [""], resources: [pods], clusterScope: false, namespaces: [$NS] }]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: { name: minimal-$NS }
spec: { type: Limited, limited: { limitResponse: { type: Reject } } }
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: { name: full-$NS }
spec:
  { type: Limited, limited: { nominalConcurrencyShares: 0, limitResponse: { type: Queue, queuing: { queues: 0 } } } }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: plains.$NS.example }
spec:
  group: $NS.example
  scope: Namespaced
  conversion: { strategy: None }
  names: { plural: plains, kind: Plain, singular: "" }
  versions: [{ name: v1, served: false, storage: true, schema: { openAPIV3Schema: { type: object } } }]
