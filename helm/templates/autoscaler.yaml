{{- /* Jobs that have a permit and no executor, and the work of checking answers. Requests that wait for a provider would gain nothing from more pods. */ -}}
{{- if .Values.executor.autoscaling.enabled }}
{{- $kafka := .Values.config.kafka }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ include "weir.name" . }}-executor
  labels: {{- include "weir.labels" . | nindent 4 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "weir.name" . }}-executor}
  minReplicas: {{ .Values.executor.replicas }}
  maxReplicas: {{ max .Values.executor.replicas $kafka.partitions }}
  metrics:
    - type: External
      external:
        metric:
          name: weir_kafka_lag
          selector:
            matchLabels: {topic: {{ printf "%sattempts" ($kafka.topic_prefix | default "weir.") | quote }}}
        target: {type: AverageValue, averageValue: {{ int64 .Values.executor.autoscaling.waitingJobsPerReplica | quote }}}
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ int .Values.executor.autoscaling.cpuPercent }}}
{{- end }}
