{{/* Takes root, component, args, javaOpts and resources. A flow pod's `data` is its StatefulSet's claim. */}}
{{- define "weir.pod" -}}
{{- $values := .root.Values -}}
{{- $serves := ne .component "job" -}}
metadata:
  labels:
    {{- include "weir.labels" .root | nindent 4 }}
    app.kubernetes.io/component: {{ .component }}
  annotations:
    checksum/config: {{ list (include "weir.config" .root) $values.files | toJson | sha256sum }}
spec:
  automountServiceAccountToken: false
  enableServiceLinks: false
  terminationGracePeriodSeconds: {{ include "weir.grace" .root }}
  imagePullSecrets: {{ toJson $values.image.pullSecrets }}
  nodeSelector: {{ toJson $values.nodeSelector }}
  tolerations: {{ toJson $values.tolerations }}
  {{- if $serves }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "weir.selector" .root | nindent 10 }}
          app.kubernetes.io/component: {{ .component }}
  {{- else }}
  restartPolicy: Never
  {{- end }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: weir
      image: {{ printf "%s:%s" $values.image.repository ($values.image.tag | default .root.Chart.AppVersion) | quote }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      args: {{ concat .args (list "--config" "/etc/weir/weir.yaml") | toJson }}
      workingDir: /var/lib/weir
      env:
        - {name: JAVA_OPTS, value: {{ quote .javaOpts }}}
        - name: WEIR_POD
          valueFrom: {fieldRef: {fieldPath: metadata.name}}
      envFrom:
        - secretRef: {name: {{ quote $values.secret }}}
      resources: {{ toJson .resources }}
      securityContext:
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: config, mountPath: /etc/weir, readOnly: true}
        - {name: data, mountPath: /var/lib/weir}
        - {name: tmp, mountPath: /tmp}
        {{- range $values.volumeMounts }}
        - {{ toJson . }}
        {{- end }}
      {{- if eq .component "flow" }}
      # The Service sends callers here for a moment after the pod is told to stop.
      lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
      {{- end }}
      {{- if $serves }}
      ports:
        - {name: http, containerPort: {{ int $values.config.http.port }}}
      # An instance that restores its state is live and not ready, however long that takes.
      startupProbe:
        httpGet: {path: /health/live, port: http}
        periodSeconds: 2
        failureThreshold: 150
      livenessProbe:
        httpGet: {path: /health/live, port: http}
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /health/ready, port: http}
        timeoutSeconds: 5
        failureThreshold: 3
      {{- end }}
  volumes:
    - {name: config, configMap: {name: {{ include "weir.name" .root }}}}
    - {name: tmp, emptyDir: {}}
    {{- if ne .component "flow" }}
    - {name: data, emptyDir: {}}
    {{- end }}
    {{- range $values.volumes }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
