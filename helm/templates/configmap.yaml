{{- $defaults := dict "sortie" (dict "simulated-robots" 0 "loops" (include "sortie.loops" . | int)) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "sortie.name" . }}
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
data:
  application.yaml: |
    {{- mergeOverwrite $defaults .Values.config | toYaml | nindent 4 }}
