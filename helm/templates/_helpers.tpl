{{/* Short enough for a StatefulSet, whose name goes into a label with a suffix. */}}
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

{{/* What the service's pod and the test's pod share. */}}
{{- define "sortie.podBasics" -}}
automountServiceAccountToken: false
# Kubernetes would set SORTIE_GRPC_PORT to a URL for the Service sortie-grpc, and Sortie would read it as a setting.
enableServiceLinks: false
securityContext: {{ toJson .Values.podSecurityContext }}
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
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
