apiVersion: v1
kind: Service
metadata:
  name: storefront
  namespace: shop
  annotations:
    driftgate.io/note: >-
      The server filled in protocol, nodePort, sessionAffinity and externalTrafficPolicy. A plain comparison would
      rewrite this Service for ever; here each difference says why it does not trigger.
spec:
  type: NodePort
  selector:
    app.kubernetes.io/name: storefront
  ports:
    - name: http
      port: 80
      targetPort: 8080
