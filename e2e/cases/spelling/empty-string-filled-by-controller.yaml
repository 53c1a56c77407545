title: An empty string that the server does not store leaves a controller's value alone.
history:
  - by: helm
    create:
      apiVersion: v1
      kind: Service
      metadata: { name: x }
      spec:
        selector: { app: x }
        ports: [{ name: a, port: 80 }]
        type: LoadBalancer
        loadBalancerIP: ""
  - { by: kube-vip, merge: { spec: { loadBalancerIP: 192.0.2.4 } } }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: x }
  spec:
    selector: { app: x }
    ports: [{ name: a, port: 80 }]
    type: LoadBalancer
    loadBalancerIP: ""
expect: { verdict: in-sync }
