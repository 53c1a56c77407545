title: A pod spec inside a custom resource is held to the same.
history:
  - by: tool
    object: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec:
        pod: { image: a }
  - by: agent
    merge:
      spec:
        pod: { hostNetwork: true, dnsPolicy: Default }
desired: *same
expect:
  verdict: update
  triggers: [spec.pod.hostNetwork]
  classes: { spec.pod.hostNetwork: drifted }
  absent: [spec.pod.hostNetwork]
  kept: [spec.pod.dnsPolicy]
