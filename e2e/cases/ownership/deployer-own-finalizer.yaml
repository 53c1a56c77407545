title: The finalizer that a deployer's controller puts on its own custom resource does not trigger.
history:
  - by: kustomize-controller
    apply: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: release }
      spec: { chart: web }
  - by: helm-controller # here it reconciles the object, and deploys no manifest
    merge: { metadata: { finalizers: [finalizers.fluxcd.io] } }
desired: *same
expect:
  verdict: in-sync
