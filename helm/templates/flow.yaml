{{- $flow := .Values.flow -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "weir.name" . }}-flow
  labels: {{- include "weir.labels" . | nindent 4 }}
spec:
  replicas: {{ $flow.replicas }}
  serviceName: {{ include "weir.name" . }}-pods
  podManagementPolicy: Parallel
  # Time for a restarted pod to copy state and get partitions, at a rebalance a minute, before the next one goes.
  minReadySeconds: 90
  selector:
    matchLabels:
      {{- include "weir.selector" . | nindent 6 }}
      app.kubernetes.io/component: flow
  template:
    {{- include "weir.pod" (dict "root" . "component" "flow" "args" (list "serve" "--role" "flow") "javaOpts" $flow.javaOpts "resources" $flow.resources) | nindent 4 }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $flow.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote $flow.storage.size }}}
