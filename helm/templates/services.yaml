apiVersion: v1
kind: Service
metadata:
  name: {{ include "weir.name" . }}
  labels: {{- include "weir.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "weir.selector" . | nindent 4 }}
    app.kubernetes.io/component: flow
  ports:
    - {name: http, port: {{ int .Values.config.http.port }}, targetPort: http}
---
# Every pod that serves, ready or not, for the StatefulSet and for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "weir.name" . }}-pods
  labels:
    {{- include "weir.labels" . | nindent 4 }}
    app.kubernetes.io/component: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "weir.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ int .Values.config.http.port }}, targetPort: http}
