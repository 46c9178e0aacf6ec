{{/* Short enough for a Service's name with a suffix. */}}
{{- define "sortie.name" -}}
{{- ternary .Release.Name (printf "%s-sortie" .Release.Name) (contains "sortie" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "sortie.selector" -}}
app.kubernetes.io/name: sortie
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "sortie.labels" -}}
{{ include "sortie.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{- define "sortie.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}

{{- define "sortie.tokenSecret" -}}
{{ .Values.auth.existingSecret | default (include "sortie.name" .) }}
{{- end -}}

{{- define "sortie.encryptionSecret" -}}
{{ (.Values.encryption).existingSecret | default (printf "%s-encryption" (include "sortie.name" .)) }}
{{- end -}}

{{/* The name that chart 0.1.0's StatefulSet gave its claim, so that an upgrade finds the store. */}}
{{- define "sortie.claim" -}}
{{ .Values.persistence.existingClaim | default (printf "data-%s-0" (include "sortie.name" .)) }}
{{- end -}}

{{/* One tick loop for each CPU that the pod asks for. Without a limit, Java sees all of the node's cores. */}}
{{- define "sortie.loops" -}}
{{- $cpu := dig "requests" "cpu" 0 (.Values.resources | default dict) | toString }}
{{- divf (trimSuffix "m" $cpu) (ternary 1000 1 (hasSuffix "m" $cpu)) | ceil | min 64 }}
{{- end -}}

{{/* Kubernetes would wait five minutes for a lost node. A pod on PostgreSQL can go on elsewhere at once. */}}
{{- define "sortie.tolerations" -}}
{{- $tolerations := .Values.tolerations | default list }}
{{- if .Values.postgresql.url }}
{{- range list "node.kubernetes.io/unreachable" "node.kubernetes.io/not-ready" }}
{{- if not (contains (quote .) (toJson $tolerations)) }}
{{- $tolerations = append $tolerations (dict "key" . "operator" "Exists" "effect" "NoExecute" "tolerationSeconds" 30) }}
{{- end }}
{{- end }}
{{- end }}
{{- toJson $tolerations }}
{{- end -}}

{{/* What the service's pod and the test's pod share. */}}
{{- define "sortie.podBasics" -}}
automountServiceAccountToken: false
# Kubernetes would set SORTIE_GRPC_PORT to a URL for the Service sortie-grpc, and Sortie would read it as a setting.
enableServiceLinks: false
securityContext: {{ toJson .Values.podSecurityContext }}
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
{{- end -}}

{{- define "sortie.affinity" -}}
{{- $affinity := deepCopy .Values.affinity }}
{{- if and .Values.cluster.enabled (not $affinity.podAntiAffinity) }}
{{- $apart := dict "topologyKey" "kubernetes.io/hostname" "labelSelector" (dict "matchLabels" (include "sortie.selector" . | fromYaml)) }}
{{- $rule := ternary $apart (dict "weight" 100 "podAffinityTerm" $apart) (eq .Values.cluster.antiAffinity "required") }}
{{- $_ := set $affinity "podAntiAffinity" (dict (printf "%sDuringSchedulingIgnoredDuringExecution" .Values.cluster.antiAffinity) (list $rule)) }}
{{- end }}
{{- toJson $affinity }}
{{- end -}}

{{- define "sortie.secretVariable" -}}
- name: {{ .name }}
  valueFrom:
    secretKeyRef:
      name: {{ .secret | quote }}
      key: {{ .key | quote }}
      optional: {{ .optional | default false }}
{{- end -}}
