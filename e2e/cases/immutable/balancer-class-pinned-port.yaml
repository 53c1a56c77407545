title: A new load balancer class needs a recreate, although the Service's pinned node port is held by its old self.
history:
  - by: tool
    object: &service
      apiVersion: v1
      kind: Service
      metadata: { name: edge }
      spec: &spec
        type: LoadBalancer
        selector: { app: edge }
        ports: [{ name: web, port: 80, nodePort: 30061 }]
desired:
  <<: *service
  spec: { <<: *spec, loadBalancerClass: example.com/fast }
expect:
  verdict: recreate
  triggers: [spec.loadBalancerClass]
  after: { spec.loadBalancerClass: example.com/fast, "spec.ports[name=web].nodePort": 30061 }
