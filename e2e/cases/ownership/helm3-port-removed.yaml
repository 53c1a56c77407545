title: A Service port made by Helm 3 is removed when desired drops it, and the cluster IP and Helm's metadata stay.
history:
  - by: helm
    create:
      apiVersion: v1
      kind: Service
      metadata:
        name: web
        labels: { app.kubernetes.io/managed-by: Helm }
        annotations: { meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: $NS }
      spec: { selector: { app: web }, ports: [{ name: http, port: 80 }, { name: admin, port: 9000 }] }
desired:
  apiVersion: v1
  kind: Service
  metadata: { name: web }
  spec: { selector: { app: web }, ports: [{ name: http, port: 80 }] }
expect:
  verdict: update
  triggers: ["spec.ports[port=9000,protocol=TCP]"]
  absent: ["spec.ports[name=admin]"]
  kept:
    - spec.clusterIP
    - "spec.ports[name=http]"
    - 'metadata.labels["app.kubernetes.io/managed-by"]'
    - 'metadata.annotations["meta.helm.sh/release-name"]'
