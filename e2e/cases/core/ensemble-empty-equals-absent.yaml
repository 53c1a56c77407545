title: Under an exact rule, empty lists, empty maps and null equal absent, on either side.
rules:
  - { paths: [spec.pod], compare: exact }
history:
  - by: helm
    create:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { replicas: 3, pod: { tolerations: [], labels: {} } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { replicas: 3, pod: { env: [], nodeSelector: {}, labels: null } }
expect:
  verdict: in-sync
