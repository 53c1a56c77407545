apiVersion: apps/v1
kind: Deployment
metadata:
  name: invoices
  namespace: billing
  annotations:
    driftgate.io/note: >-
      Approve the whole revision once: the migration runs first, and then this rolls out. Afterwards, roll back from
      the source's first revision. No container runs here: a stand-in for the kubelet reports the Pods ready.
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: invoices
  template:
    metadata:
      labels:
        app.kubernetes.io/name: invoices
    spec:
      containers:
        - name: invoices
          image: registry.example/invoices:1.8.0
