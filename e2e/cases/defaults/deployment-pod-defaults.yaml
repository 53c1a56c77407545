title: Defaults throughout a Deployment's pod template do not trigger.
history:
  - by: tool
    object: &unchanged
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            initContainers: [{ name: prepare, image: "registry.example/prepare:1.0" }]
            volumes:
              - { name: tls, secret: { secretName: tls } }
              - { name: token, projected: { sources: [{ serviceAccountToken: { path: token } }] } }
            containers:
              - name: app
                image: registry.example/web:1.0
                ports: [{ containerPort: 8080 }]
                env: [{ name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }]
                readinessProbe: { httpGet: { port: 8080 } }
                volumeMounts: [{ name: tls, mountPath: /tls }]
settleSeconds: 1
desired: *unchanged
expect:
  verdict: in-sync
  classes:
    spec.revisionHistoryLimit: defaulted
    "spec.template.spec.containers[name=app].readinessProbe.timeoutSeconds": defaulted
    "spec.template.spec.volumes[name=tls].secret.defaultMode": defaulted
