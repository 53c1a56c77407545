title: False and zero trigger where they differ from unset.
history:
  - by: tool
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 1
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers:
              - name: app
                image: registry.example/web:1.0
desired:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 0
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        automountServiceAccountToken: false
        securityContext: { runAsUser: 0 }
        containers:
          - name: app
            image: registry.example/web:1.0
            securityContext: { allowPrivilegeEscalation: false }
expect:
  verdict: update
  triggers:
    - spec.replicas
    - spec.template.spec.automountServiceAccountToken
    - spec.template.spec.securityContext
    - "spec.template.spec.containers[name=app].securityContext"
  after:
    spec.replicas: 0
    spec.template.spec.automountServiceAccountToken: false
    spec.template.spec.securityContext.runAsUser: 0
    "spec.template.spec.containers[name=app].securityContext.allowPrivilegeEscalation": false
