apiVersion: v1
kind: Service
metadata:
  name: search
  namespace: search
  annotations:
    driftgate.io/note: >-
      This came from kubectl apply, and then someone opened it on every node with kubectl patch. Driftgate was told
      nothing of it: it compares the Service with its last-applied annotation. Approval closes it again.
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: search
  ports:
    - name: http
      port: 9200
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: search-settings
  namespace: search
data:
  shards: "3"
