# These belong to the manifest whoever wrote them, and empty equals absent.
- match: &ensemble { group: streaming.example.com, kind: Ensemble }
  paths: [spec.pod.env, spec.pod.nodeSelector, spec.pod.tolerations]
  compare: exact

# The operator fills these in, so they trigger only when the manifest sets them.
- match: *ensemble
  paths: [spec.image.tag, spec.pod.affinity, spec.clusterDomain]
  compare: if-set

- match: *ensemble
  paths: [spec.pod.serviceAccountName]
  compare: default
  value: default

# The storage type selects one member. The other goes, with whatever the operator put in it.
- match: *ensemble
  paths: [spec]
  compare: one-of
  by: storageType
  members: { ephemeral: ephemeral, persistence: persistence }

- match: *ensemble
  paths: [spec.pod.resources.*.*, spec.persistence.size, spec.ephemeral.sizeLimit]
  compare: quantity
