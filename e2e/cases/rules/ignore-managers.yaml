title: Changes by a listed manager are ignored, and changes by any other are not.
rules:
  - { managers: [tuner], compare: ignore }
history:
  - by: tool
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data: { threads: "4", mode: fast }
  - by: tuner
    merge: { data: { threads: "16" } }
  - by: kubectl-edit
    merge: { data: { mode: slow } }
desired:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings }
  data: { threads: "4", mode: fast }
expect:
  verdict: update
  triggers: [data.mode]
  classes: { data.threads: ignored, data.mode: drifted }
  after: { data.mode: fast, data.threads: "16" }
