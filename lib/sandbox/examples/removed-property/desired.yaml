apiVersion: streaming.example.com/v1
kind: Broker
metadata:
  name: orders
  namespace: streaming
  annotations:
    driftgate.io/note: >-
      One key was deleted from spec.config. kubectl installed this object, so a server-side apply would leave the
      key there. Here it triggers, and approval removes it.
spec:
  replicas: 3
  image: registry.example/broker:3.8.1
  config:
    num.partitions: 6
---
apiVersion: streaming.example.com/v1
kind: Broker
metadata:
  name: audit
  namespace: streaming
  annotations:
    driftgate.io/note: >-
      The whole metrics section was deleted from the manifest. Approval removes it, and leaves no empty shell
      behind.
spec:
  replicas: 1
  image: registry.example/broker:3.8.1
  config:
    num.partitions: 1
