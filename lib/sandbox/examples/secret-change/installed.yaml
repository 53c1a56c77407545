apiVersion: v1
kind: Secret
metadata:
  name: database
  namespace: shop
  annotations:
    driftgate.io/note: >-
      The password is rotated. You can see which key changes, and nothing of either value.
stringData:
  username: shop-service
  password: example-password-before
