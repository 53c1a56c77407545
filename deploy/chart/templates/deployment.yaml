{{- $sqlite := eq .Values.database "sqlite" }}
{{- if and $sqlite (gt (int .Values.replicas) 1) }}{{ fail "More than one replica needs database: postgresql." }}{{ end }}
{{- if not (or $sqlite .Values.existingSecret) }}{{ fail "database: postgresql needs existingSecret." }}{{ end }}
{{- $port := .Values.gate.port | default 8443 | int }}
{{- $restricted := dict "runAsNonRoot" true "fsGroupChangePolicy" "OnRootMismatch" "seccompProfile" (dict "type" "RuntimeDefault") }}
{{- $name := include "driftgate.name" . }}
{{- $gate := include "driftgate.gate.on" . }}
{{- $checksums := dict "checksum/config" (include "driftgate.config" . | sha256sum) }}
{{- if $gate }}{{ $_ := set $checksums "checksum/gate" (include "driftgate.gate.data" . | sha256sum) }}{{ end }}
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
      {{- /* These are read once, so a change must restart the pods. */}}
      annotations: {{- merge $checksums .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      {{- /* The link to a Service named driftgate would set DRIFTGATE_PORT. */}}
      enableServiceLinks: false
      securityContext: {{- mergeOverwrite $restricted (.Values.podSecurityContext | default dict) | toYaml | nindent 8 }}
      containers:
        - name: driftgate
          image: {{ printf "%s:%s" (required "Set image.repository to where you pushed the image." .Values.image.repository) (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          args: [serve, --config=/etc/driftgate/driftgate.yaml, --host=0.0.0.0, --port=3000, --data-dir=/data]
          {{- with .Values.existingSecret }}
          envFrom:
            - secretRef: { name: {{ quote . }} }
          {{- end }}
          {{- if or $gate (not $sqlite) }}
          env:
            {{- if not $sqlite }}
            {{- /* Named, so that the pod waits if it is missing, and does not start on a throwaway SQLite file. */}}
            - name: DRIFTGATE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: {{ quote .Values.existingSecret }}, key: DRIFTGATE_DATABASE_URL }
            {{- end }}
            {{- if $gate }}
            - { name: DRIFTGATE_GATE_HOST, value: 0.0.0.0 }
            - { name: DRIFTGATE_GATE_PORT, value: {{ quote $port }} }
            - { name: DRIFTGATE_GATE_SERVICE, value: {{ .Release.Namespace }}/{{ $name }} }
            - { name: DRIFTGATE_GATE_CERT_DIR, value: /etc/driftgate-gate }
            - name: DRIFTGATE_GATE_SECRET
              valueFrom:
                secretKeyRef: { name: {{ $name }}-gate, key: secret }
            {{- end }}
          {{- end }}
          ports:
            - { name: http, containerPort: 3000 }
            {{- if $gate }}
            - { name: gate, containerPort: {{ $port }} }
            {{- end }}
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
          {{- if and $gate (not $sqlite) }}
          {{- /* API servers keep calling a pod for a moment after it is told to stop. */}}
          lifecycle:
            preStop:
              exec: { command: [sleep, "3"] }
          {{- end }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/driftgate, readOnly: true }
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            {{- if $gate }}
            - { name: gate, mountPath: /etc/driftgate-gate, readOnly: true }
            {{- end }}
            {{- with .Values.volumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: config
          configMap: { name: {{ $name }} }
        - name: data
          {{- if $sqlite }}
          persistentVolumeClaim: { claimName: {{ $name }} }
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: tmp
          emptyDir: {}
        {{- if $gate }}
        - name: gate
          secret: { secretName: {{ $name }}-gate{{ if .Values.gate.certManager.enabled }}-tls{{ end }} }
        {{- end }}
        {{- with .Values.volumes }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- $placement := dict "imagePullSecrets" .Values.image.pullSecrets | merge (pick .Values "nodeSelector" "tolerations" "affinity") }}
      {{- range $key, $value := $placement }}
      {{- with $value }}
      {{ $key }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
