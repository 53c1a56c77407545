# What the operator writes back: its defaults, no empty values, and quantities in their canonical form.
spec:
  clusterDomain: cluster.local
  image:
    tag: "3.9.3"
  ports:
    - name: client
      containerPort: 2181
  pod:
    serviceAccountName: default
    nodeSelector: null
    tolerations: null
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
    resources:
      requests:
        cpu: 500m
        memory: 1Gi
  ephemeral:
    sizeLimit: 1Gi
