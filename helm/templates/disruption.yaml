{{- range list "flow" "executor" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "weir.name" $ }}-{{ . }}
  labels: {{- include "weir.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "weir.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ . }}
{{- end }}
