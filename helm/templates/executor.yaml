{{- $executor := .Values.executor -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "weir.name" . }}-executor
  labels: {{- include "weir.labels" . | nindent 4 }}
spec:
  {{- if not $executor.autoscaling.enabled }}
  replicas: {{ $executor.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "weir.selector" . | nindent 6 }}
      app.kubernetes.io/component: executor
  template:
    {{- include "weir.pod" (dict "root" . "component" "executor" "args" (list "serve" "--role" "executor") "javaOpts" $executor.javaOpts "resources" $executor.resources) | nindent 4 }}
