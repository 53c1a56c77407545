title: A host path and its mount are drift, and a harmless volume from the same writer stays.
history:
  - by: tool
    object: &same
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 0
        selector:
          matchLabels: { app: web }
        template:
          metadata:
            labels: { app: web }
          spec:
            containers:
              - { name: app, image: "example.com/web:1" }
  - by: agent
    strategic:
      spec:
        template:
          spec:
            volumes:
              - name: root
                hostPath: { path: / }
              - name: tmp
                emptyDir: {}
            containers:
              - name: app
                volumeMounts:
                  - { name: root, mountPath: /host }
                  - { name: tmp, mountPath: /tmp }
desired: *same
expect:
  verdict: update
  triggers:
    ["spec.template.spec.volumes[name=root]", "spec.template.spec.containers[name=app].volumeMounts[mountPath=/host]"]
  classes:
    {
      "spec.template.spec.volumes[name=root]": drifted,
      "spec.template.spec.containers[name=app].volumeMounts[mountPath=/host]": drifted,
    }
  absent:
    ["spec.template.spec.volumes[name=root]", "spec.template.spec.containers[name=app].volumeMounts[mountPath=/host]"]
  kept: ["spec.template.spec.volumes[name=tmp]"]
