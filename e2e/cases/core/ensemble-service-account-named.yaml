title: A named service account replaces the operator's "default".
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
    merge: { spec: { pod: { serviceAccountName: default } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { replicas: 3, pod: { serviceAccountName: quorum } }
expect:
  verdict: update
  triggers: [spec.pod.serviceAccountName]
  after: { spec.pod.serviceAccountName: quorum }
