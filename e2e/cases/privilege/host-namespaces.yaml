title: Host namespaces and a host port are drift, whoever turned them on.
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
              - name: app
                image: example.com/web:1
                ports:
                  - { containerPort: 80 }
  - by: agent
    strategic:
      spec:
        template:
          spec:
            hostPID: true
            hostNetwork: true
            containers:
              - name: app
                ports:
                  - { containerPort: 80, hostPort: 80 }
desired: *same
expect:
  verdict: update
  triggers:
    [
      spec.template.spec.hostPID,
      spec.template.spec.hostNetwork,
      "spec.template.spec.containers[name=app].ports[containerPort=80,protocol=TCP].hostPort",
    ]
  classes:
    {
      spec.template.spec.hostPID: drifted,
      spec.template.spec.hostNetwork: drifted,
      "spec.template.spec.containers[name=app].ports[containerPort=80,protocol=TCP].hostPort": drifted,
    }
  absent:
    [
      spec.template.spec.hostPID,
      spec.template.spec.hostNetwork,
      "spec.template.spec.containers[name=app].ports[containerPort=80,protocol=TCP].hostPort",
    ]
