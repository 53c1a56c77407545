title: A new Service that asks for an address that another holds is invalid.
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec: { selector: { app: web }, clusterIP: 10.96.0.1, ports: [{ port: 80 }] }
expect: { verdict: invalid, problems: [default/kubernetes] }
