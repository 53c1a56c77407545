title: An annotation whose value is a boolean is invalid, not silently dropped or quoted.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        annotations: { example.com/owner: web }
      data: { level: info }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
    annotations: { example.com/owner: web, example.com/reload: true }
  data: { level: info }
expect:
  verdict: invalid
  problems: [annotations]
