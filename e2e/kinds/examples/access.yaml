apiVersion: v1
kind: ServiceAccount
metadata: { name: minimal }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: full }
automountServiceAccountToken: false
secrets: []
imagePullSecrets: [{ name: one }, { name: two }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: minimal }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: full }
rules: [{ apiGroups: [""], resources: [pods], resourceNames: [], verbs: [get, list] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: minimal-$NS }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: full-$NS }
aggregationRule: { clusterRoleSelectors: [{ matchLabels: { part-of: $NS } }] }
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: minimal }
roleRef: { kind: Role, name: minimal }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: full }
roleRef: { apiGroup: "", kind: Role, name: full }
subjects: [{ kind: ServiceAccount, name: full, apiGroup: "" }, { kind: User, name: $NS, apiGroup: "" }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: minimal-$NS }
roleRef: { kind: ClusterRole, name: minimal-$NS }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: full-$NS }
roleRef: { kind: ClusterRole, name: minimal-$NS }
subjects: [{ kind: Group, name: $NS, namespace: "" }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: empty }
rules: []
