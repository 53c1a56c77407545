title: Argo CD's tracking label and annotation stay, and a label that the manifest dropped goes.
history:
  - by: argocd-controller
    apply:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        labels: { app.kubernetes.io/instance: shop, tier: gold }
        annotations: { argocd.argoproj.io/tracking-id: "shop:/ConfigMap:shop/settings" }
      data: { mode: fast }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  data: { mode: fast }
expect:
  verdict: update
  triggers: [metadata.labels.tier]
  kept: ['metadata.labels["app.kubernetes.io/instance"]', metadata.annotations]
