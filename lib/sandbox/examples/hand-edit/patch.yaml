spec:
  template:
    spec:
      containers:
        - name: checkout
          resources:
            limits:
              memory: 1Gi
