title: Durations that an operator writes back in another spelling do not trigger while the manifest is unchanged.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: events }
      spec: { retention: 48h, compactEvery: 90m }
  - by: broker-operator
    merge: { spec: { retention: 48h0m0s, compactEvery: 1h30m0s } }
desired: *same
expect:
  verdict: in-sync
  classes: { spec.retention: equivalent, spec.compactEvery: equivalent }
