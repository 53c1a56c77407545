title: A Namespace is never recreated, not even by a rule.
rules: [{ paths: [metadata.labels.tier], compare: immutable }]
history: [{ by: helm, merge: { metadata: { labels: { tier: gold } } } }]
desired:
  apiVersion: v1
  kind: Namespace
  metadata: { name: $NS, labels: { tier: silver } }
expect: { verdict: invalid, problems: [never recreated] }
