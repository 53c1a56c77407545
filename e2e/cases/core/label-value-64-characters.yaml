title: A 64-character digest as a label value is invalid, and the plan names the limit.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        labels: { app.kubernetes.io/version: "1.0" }
      data: { level: info }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
    labels: { app.kubernetes.io/version: abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789 }
  data: { level: info }
expect:
  verdict: invalid
  problems: ["metadata.labels", "63"]
