title: Desired labels and annotations are merged into the live ones, and those of other controllers stay.
history:
  - by: tool
    object:
      apiVersion: cases.example.com/v1
      kind: Ensemble
      metadata: { name: quorum, labels: { tier: silver } }
      spec: { replicas: 3 }
  - by: cost-tagger
    merge: { metadata: { labels: { cost-center: "42" }, annotations: { example.com/audited: "true" } } }
desired:
  apiVersion: cases.example.com/v1
  kind: Ensemble
  metadata: { name: quorum, labels: { tier: gold }, annotations: { example.com/team: search } }
  spec: { replicas: 3 }
expect:
  verdict: update
  triggers: [metadata.labels.tier, 'metadata.annotations["example.com/team"]']
  classes: { metadata.labels.cost-center: foreign }
  after: { metadata.labels.tier: gold, 'metadata.annotations["example.com/team"]': search }
  kept: [metadata.labels.cost-center, 'metadata.annotations["example.com/audited"]']
