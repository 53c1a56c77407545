title: An empty service account name is in sync with the operator's "default".
rules:
  - { paths: [spec.pod.serviceAccountName], compare: default, value: default }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 3, pod: { serviceAccountName: "" } }
  - by: ensemble-operator
    merge: { spec: { pod: { serviceAccountName: default } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { replicas: 3, pod: { serviceAccountName: "" } }
expect:
  verdict: in-sync
