title: Under an exact rule, pod labels and tolerations that another controller added are removed.
rules:
  - { paths: [spec.pod.labels, spec.pod.tolerations], compare: exact }
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum }
      spec: { pod: { labels: { tier: gold } } }
  - by: placement-controller
    merge: { spec: { pod: { labels: { zone: east }, tolerations: [{ key: spot, operator: Exists }] } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum }
  spec: { pod: { labels: { tier: gold } } }
expect:
  verdict: update
  triggers: [spec.pod.labels.zone, spec.pod.tolerations]
  after: { spec.pod.labels: { tier: gold } }
  absent: [spec.pod.tolerations]
