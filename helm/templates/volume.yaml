{{- if not (or .Values.postgresql.url .Values.persistence.existingClaim) }}
{{- $name := include "sortie.claim" . }}
{{- $found := lookup "v1" "PersistentVolumeClaim" .Release.Namespace $name }}
{{- if or (not $found) (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $found) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
  annotations:
    # Neither an uninstall nor a move to PostgreSQL deletes the store.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote .Values.persistence.size }}
{{- else if ne $found.spec.resources.requests.storage .Values.persistence.size }}
{{- /* Chart 0.1.0's StatefulSet made this claim. It is used as it is, but Helm may change only what it owns. */}}
{{- $claim := printf "--namespace %s pvc %s" .Release.Namespace $name }}
{{- fail (printf "persistence.size differs from the %s of the claim %s, which Helm does not own yet. Hand it over and try again: kubectl label %s app.kubernetes.io/managed-by=Helm && kubectl annotate %s meta.helm.sh/release-name=%s meta.helm.sh/release-namespace=%s" $found.spec.resources.requests.storage $name $claim $claim .Release.Name .Release.Namespace) }}
{{- end }}
{{- end }}
