apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "weir.name" . }}
  labels: {{- include "weir.labels" . | nindent 4 }}
data: {{- merge (dict "weir.yaml" (include "weir.config" . | printf "%s\n")) .Values.files | toYaml | nindent 2 }}
