apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  labels:
    app.kubernetes.io/name: checkout
    app.kubernetes.io/version: 2.3.1
  annotations:
    driftgate.io/note: >-
      The manifest has not changed: someone raised the memory limit with kubectl edit. The field says which manager
      did it, and approval would revert it.
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: checkout
  template:
    metadata:
      labels:
        app.kubernetes.io/name: checkout
        app.kubernetes.io/version: 2.3.1
    spec:
      containers:
        - name: checkout
          image: registry.example/checkout:2.3.1
          resources:
            limits:
              memory: 256Mi
