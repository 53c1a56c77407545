title: A volume moves from a claim to an emptyDir, although an unlisted manager owns the claim source.
history:
  - by: release-runner
    apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers:
              &containers [{ name: app, image: "example.com/web:1", volumeMounts: [{ name: work, mountPath: /work }] }]
            volumes: [{ name: work, persistentVolumeClaim: { claimName: work } }]
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers: *containers
        volumes: [{ name: work, emptyDir: {} }]
expect:
  verdict: update
  triggers: ["spec.template.spec.volumes[name=work]"]
  after: { "spec.template.spec.volumes[name=work].emptyDir": {} }
  absent: ["spec.template.spec.volumes[name=work].persistentVolumeClaim"]
  kept: [metadata.uid]
