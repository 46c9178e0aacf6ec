# A single pod is not ready while its store is down, but it still delivers cancels and no other pod could take them.
# So every Service keeps it. In a cluster only the headless one does, by which pods find each other.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sortie.name" . }}
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  publishNotReadyAddresses: {{ not .Values.cluster.enabled }}
  selector:
    {{- include "sortie.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sortie.name" . }}-pods
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
    app.kubernetes.io/component: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "sortie.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
    {{- if .Values.cluster.enabled }}
    - {name: cluster, port: 7355, targetPort: cluster}
    - {name: forward, port: 7356, targetPort: forward}
    {{- end }}
{{- if .Values.grpc.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "sortie.name" . }}-grpc
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.grpc.service.annotations }}
spec:
  type: {{ .Values.grpc.service.type }}
  publishNotReadyAddresses: {{ not .Values.cluster.enabled }}
  selector:
    {{- include "sortie.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: {{ .Values.grpc.service.port }}, targetPort: grpc}
{{- end }}
