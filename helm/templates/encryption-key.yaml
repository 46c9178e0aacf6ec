{{- if not (.Values.encryption).existingSecret }}
{{- $name := include "sortie.encryptionSecret" . }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $name).data }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
  annotations:
    # The store outlives the release, and so must its key.
    helm.sh/resource-policy: keep
# A tool that only renders the chart makes a new key each time. Kubernetes refuses that, so the old one is not lost.
immutable: true
data: {{ $kept | default (dict "key" (randAlphaNum 48 | b64enc)) | toJson }}
{{- end }}
