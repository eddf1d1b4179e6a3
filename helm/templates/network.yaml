{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "weir.name" $ }}
  labels: {{- include "weir.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "weir.selector" $ | nindent 6 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - from: {{ toJson .from }}
      ports: [{port: http}]
  {{- with .egress }}
  egress: {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}
