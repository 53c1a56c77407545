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
          image: registry.example/invoices:2.0.0
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  namespace: billing
  annotations:
    helm.sh/hook: pre-upgrade
    driftgate.io/note: >-
      A stand-in for the kubelet finishes this Job, and no container runs. The hook must succeed before the new version
      is written.
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: registry.example/invoices:2.0.0
          args: [migrate]
