title: Another duration, a version that looks like a quantity, and a lost empty section are drift.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec:
        every: 90m
        version: "1.10"
        tls: {}
  - by: broker-operator
    merge:
      spec: { every: 1h0m0s, version: "1.1", tls: null }
desired: *same
expect:
  verdict: update
  triggers: [spec.every, spec.version, spec.tls]
  classes: { spec.every: drifted, spec.version: drifted, spec.tls: drifted }
