apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: telemetry
  labels:
    app.kubernetes.io/name: gateway
    app.kubernetes.io/version: 1.4.0
  annotations:
    driftgate.io/note: >-
      The version label follows the image, and it is inside the selector, which cannot change. The only way forward
      is to delete and create the Deployment.
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: gateway
      app.kubernetes.io/version: 1.4.0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gateway
        app.kubernetes.io/version: 1.4.0
    spec:
      containers:
        - name: gateway
          image: registry.example/gateway:1.4.0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: exporter
  namespace: telemetry
  labels:
    app.kubernetes.io/name: exporter
    app.kubernetes.io/version: 0.9.2
  annotations:
    driftgate.io/note: >-
      The image is now pinned by digest, and the version label follows it. A label value holds 63 characters and the
      digest has 64, so there is nothing to approve.
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: exporter
  template:
    metadata:
      labels:
        app.kubernetes.io/name: exporter
        app.kubernetes.io/version: 0.9.2
    spec:
      containers:
        - name: exporter
          image: registry.example/exporter:0.9.2
