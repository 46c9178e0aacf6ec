{{- if .Values.cluster.enabled }}
{{- $_ := required "cluster.enabled needs postgresql.url, since replicas cannot share SQLite" .Values.postgresql.url }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "sortie.name" . }}
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
spec:
  maxUnavailable: {{ .Values.cluster.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "sortie.selector" . | nindent 6 }}
{{- if .Values.cluster.networkPolicy }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "sortie.name" . }}
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "sortie.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: 8080
        {{- if .Values.grpc.enabled }}
        - port: 9090
        {{- end }}
    - from:
        - podSelector:
            matchLabels:
              {{- include "sortie.selector" . | nindent 14 }}
      ports:
        - port: 7355
        - port: 7356
{{- end }}
{{- else if gt (int .Values.replicaCount) 1 }}
{{- fail "replicaCount above 1 needs cluster.enabled and postgresql.url" }}
{{- end }}
