title: A controller's pull secret stays when the manifest replaces its own, and afterwards too.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ServiceAccount
      metadata: { name: builder }
      imagePullSecrets: [{ name: old }]
  - by: registry-controller
    json: [{ op: add, path: /imagePullSecrets/-, value: { name: injected } }]
desired:
  apiVersion: v1
  kind: ServiceAccount
  metadata: { name: builder }
  imagePullSecrets: [{ name: new }]
expect:
  verdict: update
  triggers: ["imagePullSecrets[name=old]", "imagePullSecrets[name=new]"]
  after: { imagePullSecrets: [{ name: new }, { name: injected }] }
