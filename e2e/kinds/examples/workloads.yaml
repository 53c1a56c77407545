# One list, so that the workloads can share a pod template through anchors.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: PodTemplate
    metadata: { name: minimal }
    template: &minimal
      metadata: { labels: { app: minimal } }
      spec: &minimalPod
        containers: [{ name: app, image: app }]
  - apiVersion: v1
    kind: PodTemplate
    metadata: { name: full, labels: {}, annotations: null, creationTimestamp: null }
    template: &full
      metadata: { labels: { app: full, tier: "" }, annotations: {}, creationTimestamp: null }
      spec: &fullPod
        serviceAccountName: default
        automountServiceAccountToken: false
        hostNetwork: false
        hostPID: false
        hostIPC: false
        priorityClassName: ""
        schedulerName: ""
        nodeSelector: {}
        imagePullSecrets: []
        terminationGracePeriodSeconds: 0
        hostAliases: [{ ip: 127.0.0.1, hostnames: [cache] }]
        dnsConfig: { options: [{ name: ndots, value: "2" }, { name: edns0, value: "" }] }
        securityContext:
          runAsUser: 0
          sysctls: []
          supplementalGroups: []
          seccompProfile: { type: Localhost, localhostProfile: app.json }
          appArmorProfile: { type: Localhost, localhostProfile: app }
        tolerations: [{ key: "", operator: Exists, effect: NoSchedule, value: "" }]
        affinity:
          podAffinity: null
          nodeAffinity: {}
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - { weight: 1, podAffinityTerm: { topologyKey: zone, labelSelector: { matchLabels: { app: full } } } }
        topologySpreadConstraints:
          [{ maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {} }]
        resourceClaims: [{ name: one, resourceClaimName: gpu }, { name: each, resourceClaimTemplateName: gpu }]
        initContainers:
          - { name: prepare, image: "tools:latest", resources: {}, env: null, args: [""] }
          - { name: proxy, image: "proxy:1", restartPolicy: Always, resources: { limits: { cpu: 0.1 } } }
        containers:
          - name: app
            image: registry.example:5000/app:1.2
            imagePullPolicy: ""
            stdin: false
            tty: false
            command: []
            ports: [{ name: http, containerPort: 80, hostPort: 0 }, { containerPort: 53, protocol: UDP }]
            resources:
              limits: { cpu: 2, memory: 1024Mi, ephemeral-storage: 1.5Gi }
              requests: { cpu: 0.5, memory: 1e8, ephemeral-storage: 0 }
            env:
              - { name: PLAIN, value: text }
              - { name: EMPTY, value: "" }
              - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
              - { name: CPU, valueFrom: { resourceFieldRef: { resource: limits.cpu } } }
              - { name: RAM, valueFrom: { resourceFieldRef: { resource: limits.memory, divisor: 1 } } }
              - { name: KEY, valueFrom: { secretKeyRef: { name: full, key: key, optional: false } } }
              - { name: MODE, valueFrom: { configMapKeyRef: { name: full, key: mode } } }
            envFrom: [{ prefix: "", configMapRef: { name: full } }, { secretRef: { name: full } }]
            startupProbe: { grpc: { port: 81 }, failureThreshold: 30 }
            livenessProbe: { httpGet: { port: http, httpHeaders: [] }, initialDelaySeconds: 0, timeoutSeconds: 0 }
            readinessProbe: { tcpSocket: { port: 80 } }
            lifecycle: { postStart: { exec: { command: [warm] } }, preStop: { sleep: { seconds: 0 } } }
            securityContext: { privileged: false, capabilities: { add: [], drop: [ALL] }, seLinuxOptions: {} }
            volumeMounts: [{ name: config, mountPath: /config, readOnly: false, subPath: "" }]
        volumes:
          - { name: implied }
          - { name: scratch, emptyDir: { medium: "", sizeLimit: 0.5Gi } }
          - { name: config, configMap: { name: full, items: [{ key: mode, path: mode, mode: 0 }] } }
          - { name: secret, secret: { secretName: full } }
          - { name: host, hostPath: { path: /var/log } }
          - { name: claim, persistentVolumeClaim: { claimName: full, readOnly: false } }
          - { name: nfs, nfs: { server: nfs.example, path: /, readOnly: false } }
          - { name: csi, csi: { driver: csi.example, readOnly: false, fsType: "", volumeAttributes: {} } }
          - { name: iscsi, iscsi: { targetPortal: disk.example, iqn: "iqn.2001-04.example.disk:a", lun: 0 } }
          - { name: rbd, rbd: { monitors: [ceph.example], image: a } }
          - { name: azure, azureDisk: { diskName: a, diskURI: "https://disk.example/a.vhd" } }
          - { name: info, downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] } }
          - name: projected
            projected: { sources: [{ serviceAccountToken: { path: token } }, { configMap: { name: full } }] }
          - name: ephemeral
            ephemeral:
              volumeClaimTemplate:
                spec:
                  &claim {
                    accessModes: [ReadWriteOnce],
                    storageClassName: "",
                    resources: { requests: { storage: 1024Mi } },
                  }
  - { apiVersion: v1, kind: Pod, metadata: { name: minimal }, spec: *minimalPod }
  - { apiVersion: v1, kind: Pod, metadata: { name: full }, spec: *fullPod }
  - apiVersion: v1
    kind: Pod
    metadata: { name: on-host }
    spec:
      hostNetwork: true
      securityContext: { seccompProfile: { type: RuntimeDefault }, appArmorProfile: { type: RuntimeDefault } }
      resources: { limits: { cpu: 1, memory: 1Gi } }
      containers: [{ name: app, image: app, ports: [{ containerPort: 80 }] }]
  - { apiVersion: v1, kind: ReplicationController, metadata: { name: minimal }, spec: { template: *minimal } }
  - apiVersion: v1
    kind: ReplicationController
    metadata: { name: full }
    spec: { replicas: 0, minReadySeconds: 0, selector: { app: full }, template: *full }
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: { name: minimal }
    spec: &minimalSpec { selector: { matchLabels: { app: minimal } }, template: *minimal }
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: { name: full }
    spec:
      &fullSpec { minReadySeconds: 0, selector: { matchLabels: { app: full }, matchExpressions: [] }, template: *full }
  - { apiVersion: apps/v1, kind: Deployment, metadata: { name: minimal }, spec: *minimalSpec }
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: full }
    spec:
      {
        <<: *fullSpec,
        replicas: 0,
        paused: false,
        strategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 0 } },
      }
    status: {}
  - { apiVersion: apps/v1, kind: DaemonSet, metadata: { name: minimal }, spec: *minimalSpec }
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: full }
    spec: { <<: *fullSpec, updateStrategy: { rollingUpdate: { maxUnavailable: 10% } } }
  - { apiVersion: apps/v1, kind: StatefulSet, metadata: { name: minimal }, spec: *minimalSpec }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: full }
    spec:
      <<: *fullSpec
      replicas: 0
      serviceName: headless
      ordinals: { start: 0 }
      updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
      persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete }
      volumeClaimTemplates: [{ metadata: { name: data, annotations: {} }, spec: *claim }]
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: minimal }
    spec: &minimalJob { template: { spec: { <<: *minimalPod, restartPolicy: Never } } }
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: full }
    spec: &fullJob
      suspend: true
      completions: 2
      completionMode: Indexed
      backoffLimitPerIndex: 0
      podFailurePolicy:
        rules:
          - { action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }
          - { action: FailJob, onExitCodes: { operator: In, values: [1] } }
      template: { metadata: { labels: { app: job } }, spec: { <<: *fullPod, restartPolicy: Never } }
  - apiVersion: batch/v1
    kind: CronJob
    metadata: { name: minimal }
    spec: { schedule: "@yearly", jobTemplate: { spec: *minimalJob } }
  - apiVersion: batch/v1
    kind: CronJob
    metadata: { name: full }
    spec:
      {
        schedule: "@yearly",
        timeZone: Etc/UTC,
        failedJobsHistoryLimit: 0,
        jobTemplate: { metadata: {}, spec: *fullJob },
      }
  - {
      apiVersion: apps/v1,
      kind: Deployment,
      metadata: { name: recreated },
      spec: { <<: *minimalSpec, strategy: { type: Recreate } },
    }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: on-delete }
    spec:
      <<: *minimalSpec
      updateStrategy: { type: OnDelete }
      volumeClaimTemplates:
        [{ apiVersion: v1, kind: PersistentVolumeClaim, metadata: { name: data }, spec: *claim, status: {} }]
