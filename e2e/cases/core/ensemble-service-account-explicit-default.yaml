title: An explicit "default" service account triggers against an empty live name.
rules:
  - { paths: [spec.pod.serviceAccountName], compare: default, value: default }
history:
  - by: helm
    create:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 3, pod: { serviceAccountName: "" } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { replicas: 3, pod: { serviceAccountName: default } }
expect:
  verdict: update
  triggers: [spec.pod.serviceAccountName]
  after: { spec.pod.serviceAccountName: default }
