title: With Flux's drift detection disabled, drift stays, and what the manifest changes is written.
needsServer: true # The library does not obey deployers' annotations.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: main
        annotations: { helm.toolkit.fluxcd.io/driftDetection: disabled }
      data: { a: "1", b: "1", c: "1", d: "1" }
  - by: kubectl-edit
    merge:
      data: { a: "2", b: "2", c: null, e: "2" }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: main
    annotations: { helm.toolkit.fluxcd.io/driftDetection: disabled }
  data: { a: "1", b: "3", c: "1" }
expect:
  verdict: update
  triggers: [data.b, data.d]
  classes: { data.a: ignored, data.c: ignored, data.e: ignored }
  after:
    data: { a: "2", b: "3", e: "2" }
