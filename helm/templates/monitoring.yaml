{{- $labels := include "sortie.labels" . | fromYaml }}
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "sortie.name" $ }}
  labels:
    {{- merge (dict) $labels .labels | toYaml | nindent 4 }}
spec:
  # Gives job="sortie", which the alerts and the dashboard select.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "sortie.selector" $ | nindent 6 }}
      app.kubernetes.io/component: pods
  endpoints:
    - port: http
      path: /actuator/prometheus
      interval: {{ .interval }}
      authorization:
        credentials:
          name: {{ include "sortie.tokenSecret" $ | quote }}
          key: viewer-token
{{- end }}
{{- end }}
{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "sortie.name" $ }}
  labels:
    {{- merge (dict) $labels .labels | toYaml | nindent 4 }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sortie.name" $ }}-dashboard
  labels:
    {{- merge (dict) $labels .labels | toYaml | nindent 4 }}
data:
  sortie.json: |
    {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
