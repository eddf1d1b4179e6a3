{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "weir.name" . }}
  labels: {{- merge (include "weir.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "weir.selector" . | nindent 6 }}
      app.kubernetes.io/component: pods
  endpoints:
    - port: http
      path: /metrics
      authorization:
        credentials: {name: {{ quote .Values.secret }}, key: WEIR_OBSERVE_TOKEN}
{{- end }}
