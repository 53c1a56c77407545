title: Secrets that a controller attached to a ServiceAccount stay through an update.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ServiceAccount
      metadata: { name: builder }
      automountServiceAccountToken: true
  - by: registry-controller
    merge: { imagePullSecrets: [{ name: builder-pull }], secrets: [{ name: builder-pull }] }
desired:
  apiVersion: v1
  kind: ServiceAccount
  metadata: { name: builder }
  automountServiceAccountToken: false
expect:
  verdict: update
  triggers: [automountServiceAccountToken]
  after: { automountServiceAccountToken: false }
  kept: [imagePullSecrets, secrets]
