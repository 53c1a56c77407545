title: Of two keys dropped from desired, the one that a controller also owns stays.
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { mode: fast, region: north, legacy: "on" }
  - by: region-controller
    apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { region: north }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  data: { mode: fast }
expect:
  verdict: update
  triggers: [data.legacy]
  absent: [data.legacy]
  kept: [data.region]
