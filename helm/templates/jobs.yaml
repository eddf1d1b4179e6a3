{{- range $name, $job := .Values.cronJobs }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "weir.name" $ }}-{{ $name }}
  labels: {{- include "weir.labels" $ | nindent 4 }}
spec:
  schedule: {{ quote $job.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A second try would pay again for an eval, and for rows that have no id.
      backoffLimit: 0
      template:
        {{- include "weir.pod" (dict "root" $ "component" "job" "args" $job.args "javaOpts" "-XX:MaxRAMPercentage=50" "resources" $.Values.cronJobResources) | nindent 8 }}
{{- end }}
