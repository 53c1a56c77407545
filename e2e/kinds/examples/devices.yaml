apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: minimal-$NS }
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: full-$NS }
spec:
  selectors: [{ cel: { expression: "true" } }]
  config: [{ opaque: { driver: gpu.example, parameters: { shared: false, modes: [] } } }]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: minimal }
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: full }
spec:
  devices:
    constraints: []
    requests:
      - { name: one, exactly: { deviceClassName: gpu } }
      - { name: all, exactly: { deviceClassName: gpu, allocationMode: All, count: 0 } }
      - { name: any, firstAvailable: [{ name: small, deviceClassName: gpu }] }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: minimal }
spec: { spec: {} }
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: full }
spec: { metadata: { labels: {} }, spec: { devices: { requests: [{ name: one, exactly: { deviceClassName: gpu } }] } } }
