title: An empty service account name triggers against any live name other than "default", whoever wrote it.
rules:
  - { paths: [spec.pod.serviceAccountName], compare: default, value: default }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 3 }
  - by: ensemble-operator
    merge: { spec: { pod: { serviceAccountName: legacy } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { replicas: 3, pod: { serviceAccountName: "" } }
expect:
  verdict: update
  triggers: [spec.pod.serviceAccountName]
