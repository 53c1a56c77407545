title: A LoadBalancer Service becomes a ClusterIP one in place, keeping its address and releasing its node ports.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        type: LoadBalancer
        externalTrafficPolicy: Local
        ports: [{ name: https, port: 443 }]
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec:
    selector: { app: web }
    type: ClusterIP
    ports: [{ name: https, port: 443 }]
expect:
  verdict: update
  triggers: [spec.type, spec.externalTrafficPolicy]
  after: { spec.type: ClusterIP }
  absent:
    - "spec.ports[name=https].nodePort"
    - spec.healthCheckNodePort
    - spec.externalTrafficPolicy
    - spec.allocateLoadBalancerNodePorts
  kept: [spec.clusterIP]
