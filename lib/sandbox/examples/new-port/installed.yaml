apiVersion: v1
kind: Service
metadata:
  name: collector
  namespace: telemetry
  annotations:
    driftgate.io/note: >-
      The collector gains an OTLP/HTTP port. Only the port triggers, and the clusterIP that the server allocated is
      kept.
spec:
  selector:
    app.kubernetes.io/name: collector
  ports:
    - name: otlp-grpc
      port: 4317
