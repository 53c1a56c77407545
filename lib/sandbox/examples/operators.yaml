# What the two example operators stand on.
apiVersion: v1
kind: Namespace
metadata:
  name: caches
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: operator
  namespace: caches
rules:
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: operators
  namespace: caches
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: operator }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: operators }
---
# A closed gate, which the real one replaces. A configuration takes effect a moment after it is written, and this one
# refuses the operators' writes during that moment. Its Service does not exist, so nothing is dialled.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: driftgate-operators
  labels:
    driftgate.io/gate: operators
webhooks:
  - name: closed.gate.driftgate.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: { namespace: caches, name: closed }
    rules:
      - { apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [UPDATE] }
    matchConditions:
      - { name: operators, expression: "'operators' in request.userInfo.groups" }
