{{- $sqlite := eq .Values.database "sqlite" }}
{{- if and $sqlite (gt (int .Values.replicas) 1) }}{{ fail "More than one replica needs database: postgresql." }}{{ end }}
{{- if not (or $sqlite .Values.existingSecret) }}{{ fail "database: postgresql needs existingSecret." }}{{ end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "driftgate.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: {{ ternary "Recreate" "RollingUpdate" $sqlite }}
  selector:
    matchLabels: {{- include "driftgate.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "driftgate.labels" . | nindent 8 }}
      {{- /* The file is read once, so a change must restart the pods. */}}
      annotations: {{- merge (dict "checksum/config" (toYaml .Values.config | sha256sum)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "driftgate.name" . }}
      {{- /* The link to a Service named driftgate would set DRIFTGATE_PORT. */}}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: driftgate
          image: {{ printf "%s:%s" (required "Set image.repository to where you pushed the image." .Values.image.repository) (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          args: [serve, --config=/etc/driftgate/driftgate.yaml, --host=0.0.0.0, --port=3000, --data-dir=/data]
          {{- with .Values.existingSecret }}
          envFrom:
            - secretRef: { name: {{ quote . }} }
          {{- if not $sqlite }}
          {{- /* Named, so that the pod waits if it is missing, and does not start on a throwaway SQLite file. */}}
          env:
            - name: DRIFTGATE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: {{ quote . }}, key: DRIFTGATE_DATABASE_URL }
          {{- end }}
          {{- end }}
          ports:
            - { name: http, containerPort: 3000 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/driftgate, readOnly: true }
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            {{- with .Values.volumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: config
          configMap: { name: {{ include "driftgate.name" . }} }
        - name: data
          {{- if $sqlite }}
          persistentVolumeClaim: { claimName: {{ include "driftgate.name" . }} }
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: tmp
          emptyDir: {}
        {{- with .Values.volumes }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- $placement := dict "imagePullSecrets" .Values.image.pullSecrets | merge (pick .Values "nodeSelector" "tolerations" "affinity") }}
      {{- range $key, $value := $placement }}
      {{- with $value }}
      {{ $key }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
