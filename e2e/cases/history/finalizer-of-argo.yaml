title: Argo CD's finalizer stays, also where there is no previous manifest.
history:
  - by: helm
    create: &same
      apiVersion: cases.example.com/v1
      kind: Broker
      metadata: { name: main }
      spec: { size: 1 }
  - by: argocd-application-controller
    merge:
      metadata:
        finalizers: [resources-finalizer.argocd.argoproj.io]
desired: *same
expect: { verdict: in-sync }
