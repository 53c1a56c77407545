apiVersion: v1
kind: Service
metadata: { name: minimal }
spec: { ports: [{ port: 80 }] }
---
apiVersion: v1
kind: Service
metadata: { name: full }
spec:
  type: LoadBalancer
  clusterIP: ""
  externalTrafficPolicy: Local
  healthCheckNodePort: 0
  sessionAffinity: ClientIP
  publishNotReadyAddresses: false
  loadBalancerSourceRanges: []
  selector: { app: full }
  ports:
    [{ name: http, port: 80, targetPort: http, nodePort: null }, { name: dns, port: 53, protocol: UDP, nodePort: 0 }]
---
apiVersion: v1
kind: Service
metadata: { name: node-port }
spec:
  type: NodePort
  sessionAffinity: ClientIP
  sessionAffinityConfig: {}
  ports: [{ name: a, port: 80, targetPort: "" }, { name: b, port: 81, targetPort: 0 }]
---
apiVersion: v1
kind: Service
metadata: { name: headless }
spec: { clusterIP: None, sessionAffinity: ClientIP, sessionAffinityConfig: { clientIP: {} } }
---
apiVersion: v1
kind: Service
metadata: { name: alias }
spec: { type: ExternalName, externalName: shop.example }
---
apiVersion: v1
kind: Endpoints
metadata: { name: minimal }
---
apiVersion: v1
kind: Endpoints
metadata: { name: full }
subsets:
  [{ addresses: [{ ip: 192.0.2.2 }, { ip: 192.0.2.1, hostname: "" }], notReadyAddresses: [], ports: [{ port: 80 }] }]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: minimal }
addressType: IPv4
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: full }
addressType: IPv4
endpoints: [{ addresses: [192.0.2.1], conditions: { ready: false }, zone: "" }]
ports: [{ port: 80 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: minimal }
spec: { defaultBackend: { resource: { kind: Bucket, name: site } } }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: full }
spec:
  ingressClassName: full
  tls: [{ hosts: [shop.example], secretName: "" }]
  rules:
    - host: ""
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: full, port: { number: 80 } } } }
          - { path: /api, pathType: Exact, backend: { service: { name: full, port: { name: http } } } }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: minimal-$NS }
spec: { controller: example.com/ingress }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: full-$NS }
spec: { controller: example.com/ingress, parameters: { apiGroup: example.com, kind: Settings, name: full } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: minimal }
spec: { podSelector: {} }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: full }
spec:
  podSelector: { matchLabels: {} }
  ingress: [{}, { from: [{ namespaceSelector: {}, podSelector: {} }], ports: [] }]
  egress: [{ to: [{ ipBlock: { cidr: 192.0.2.0/24, except: [] } }], ports: [{ port: 80, endPort: 90 }] }]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: { name: minimal-$NS }
spec: { cidrs: [10.96.0.0/24] }
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: { name: full-$NS }
spec: { cidrs: [10.96.1.0/24, "2001:db8::/112"] }
