title: A Service that a controller exposes has drifted, and goes back to its cluster IP.
history:
  - by: tool
    object: &same
      apiVersion: v1
      kind: Service
      metadata: { name: main }
      spec:
        ports:
          - { port: 80 }
        selector: { app: web }
  - by: exposer
    merge:
      spec:
        type: LoadBalancer
        externalIPs: [192.0.2.1]
desired: *same
expect:
  verdict: update
  triggers: [spec.type, spec.externalIPs]
  classes: { spec.type: drifted, spec.externalIPs: drifted }
  after: { spec.type: ClusterIP }
  absent: [spec.externalIPs, "spec.ports[0].nodePort"]
  kept: [spec.clusterIP]
