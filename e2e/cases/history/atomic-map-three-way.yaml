title: A key that a controller added to a Service's selector stays when the manifest replaces its own.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: Service
      metadata: { name: main }
      spec:
        ports:
          - { port: 80 }
        selector: { app: web }
  - by: rollouts-controller
    merge:
      spec:
        selector: { hash: abc }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: main }
  spec:
    ports:
      - { port: 80 }
    selector: { name: web }
expect:
  verdict: update
  after:
    spec.selector: { name: web, hash: abc }
