image:
  # Required. Build deploy/Dockerfile, and push it to your own registry.
  repository: ""
  # The chart's appVersion, if empty.
  tag: ""
  pullSecrets: []

# driftgate.yaml. The chart sets the host, the port and the data folder.
config:
  clusters:
    - { name: in-cluster, inCluster: true }
  # `true` follows what Helm, Flux, Argo CD and kubectl have deployed, as far as `rbac` reaches, and adds the rights to
  # read those tools' own objects. Add the groups of your custom resources to rbac.extraGroups.
  # discover: true

# A Secret whose keys become variables: DRIFTGATE_ADMIN_TOKEN, DRIFTGATE_SECRET_KEY, and any that `config` names.
existingSecret: ""

# `sqlite` keeps state on a volume. `postgresql` needs DRIFTGATE_DATABASE_URL and DRIFTGATE_SECRET_KEY in that Secret.
database: sqlite
# More than one needs `postgresql`.
replicas: 1
volume:
  size: 5Gi
  storageClassName: ""

rbac:
  create: true
  # `read-only` shows differences, unverified. `read-write` can verify them, and write what is approved.
  access: read-only
  # Grants rights in these namespaces only. If empty, in the whole cluster.
  namespaces: []
  # The core group is listed by name, since `*` would cover pods/exec and nodes/proxy, which run commands even on `get`.
  coreResources:
    - configmaps
    - limitranges
    - namespaces
    - persistentvolumeclaims
    - persistentvolumes
    - pods
    - resourcequotas
    - secrets
    - serviceaccounts
    - services
  groups:
    - admissionregistration.k8s.io
    - apiextensions.k8s.io
    - apiregistration.k8s.io
    - apps
    - autoscaling
    - batch
    - networking.k8s.io
    - policy
    - rbac.authorization.k8s.io
    - scheduling.k8s.io
    - storage.k8s.io
  # The groups of your custom resources.
  extraGroups: []
  # Lets it write roles that hold rights which it lacks itself, and so makes it a cluster admin.
  escalate: false
  # Service accounts that sources may act as: [{namespace, name}].
  impersonate: []

# Each gate in config.sources that is on the pod's own cluster gets its webhook configuration.
gate:
  # Turns the listener on even if config.sources has no gate, for gates that are made on the Sources page.
  enabled: false
  # The pod's port. A private GKE cluster's firewall lets the control plane reach only 443 and 10250.
  port: 8443
  # The gates' paths come from it. If empty, it is made once. Tools that only run `helm template` would make it anew.
  secret: ""
  # Without it, the chart makes a certificate once.
  certManager:
    enabled: false
    # If empty, an Issuer with an authority of its own is made.
    issuerRef: {}
  # The plural of each gated kind, as `kubectl api-resources` names it. Add your custom resources.
  resources:
    ConfigMap: configmaps
    PersistentVolumeClaim: persistentvolumeclaims
    Pod: pods
    Secret: secrets
    Service: services
    ServiceAccount: serviceaccounts
    DaemonSet.apps: daemonsets
    Deployment.apps: deployments
    ReplicaSet.apps: replicasets
    StatefulSet.apps: statefulsets
    HorizontalPodAutoscaler.autoscaling: horizontalpodautoscalers
    CronJob.batch: cronjobs
    Job.batch: jobs
    Ingress.networking.k8s.io: ingresses
    NetworkPolicy.networking.k8s.io: networkpolicies
    PodDisruptionBudget.policy: poddisruptionbudgets
    Role.rbac.authorization.k8s.io: roles
    RoleBinding.rbac.authorization.k8s.io: rolebindings

serviceAccount:
  annotations: {}

ingress:
  # Makes an Ingress. Set config.publicUrl to match.
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

resources:
  requests: { cpu: 250m, memory: 512Mi }
  limits: { memory: 2Gi }

# For kubeconfigs, SSH keys and folders of manifests.
volumes: []
volumeMounts: []

# Added to what the `restricted` standard asks. On OpenShift, set the three ids to null.
podSecurityContext:
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
