{{- define "sortie.environment" -}}
- name: SPRING_CONFIG_IMPORT
  value: file:/etc/sortie/config/application.yaml
{{- range list "admin" "operator" "viewer" }}
{{ include "sortie.secretVariable" (dict "name" (printf "SORTIE_SECURITY_%s_TOKEN" (upper .)) "secret" (include "sortie.tokenSecret" $) "key" (printf "%s-token" .) "optional" true) }}
{{- end }}
{{ include "sortie.secretVariable" (dict "name" "SORTIE_ENCRYPTION_KEY" "secret" (include "sortie.encryptionSecret" .) "key" "key") }}
{{ include "sortie.secretVariable" (dict "name" "SORTIE_ENCRYPTION_PREVIOUS_KEY" "secret" (include "sortie.encryptionSecret" .) "key" "previous-key" "optional" true) }}

{{- with .Values.auth.oidc }}
{{- if .issuerUri }}
- name: SPRING_SECURITY_OAUTH2_RESOURCESERVER_JWT_ISSUER_URI
  value: {{ quote .issuerUri }}
- name: SPRING_SECURITY_OAUTH2_RESOURCESERVER_JWT_AUDIENCES
  value: {{ required "auth.oidc.audience must be set, or tokens made for other services would be accepted" .audience | quote }}
- name: SORTIE_SECURITY_ROLES_CLAIM
  value: {{ quote .rolesClaim }}
{{- end }}
{{- end }}

{{- with .Values.postgresql }}
{{- if .url }}
- name: SPRING_DATASOURCE_URL
  value: {{ quote .url }}
{{- if .existingSecret }}
{{ include "sortie.secretVariable" (dict "name" "SPRING_DATASOURCE_USERNAME" "secret" .existingSecret "key" .usernameKey) }}
{{ include "sortie.secretVariable" (dict "name" "SPRING_DATASOURCE_PASSWORD" "secret" .existingSecret "key" .passwordKey) }}
{{- end }}
{{- end }}
{{- end }}

{{- $keys := dict }}
{{- range $name, $service := .Values.services }}
{{- $key := printf "SORTIE_SERVICES_%s" (regexReplaceAll "[-_]" $name "" | upper) }}
{{- if hasKey $keys $key }}
{{- fail (printf "services.%s and services.%s differ only in case, dashes or underscores" (get $keys $key) $name) }}
{{- end }}
{{- $_ := set $keys $key $name }}
{{- range $setting, $value := merge (dict "name" $name "url" .url) (.settings | default dict) }}
- name: {{ $key }}_{{ $setting | replace "-" "" | replace "." "_" | upper }}
  value: {{ kindIs "float64" $value | ternary (int64 $value) $value | quote }}
{{- end }}
{{- if .tokenKey }}
{{ include "sortie.secretVariable" (dict "name" (printf "%s_TOKEN" $key) "secret" .existingSecret "key" .tokenKey) }}
{{- end }}
{{- range $header, $secretKey := .headerKeys }}
{{ include "sortie.secretVariable" (dict "name" (printf "%s_HEADERS_%s" $key ($header | replace "-" "_" | upper)) "secret" $service.existingSecret "key" $secretKey) }}
{{- end }}
{{- end }}

{{- if .Values.grpc.enabled }}
- name: SORTIE_GRPC_PORT
  value: "9090"
{{- if .Values.grpc.tlsSecret }}
- name: SORTIE_GRPC_TLS_CERTIFICATE
  value: /etc/sortie/grpc-tls/tls.crt
- name: SORTIE_GRPC_TLS_PRIVATE_KEY
  value: /etc/sortie/grpc-tls/tls.key
{{- end }}
{{- end }}

{{- if .Values.cluster.enabled }}
- name: SORTIE_CLUSTER_PORT
  value: "7355"
- name: SORTIE_CLUSTER_FORWARD_PORT
  value: "7356"
- name: SORTIE_CLUSTER_SEEDS
  value: {{ include "sortie.name" . }}-pods:7355
- name: SORTIE_CLUSTER_ADDRESS
  valueFrom:
    fieldRef:
      fieldPath: status.podIP
# A pod stays ready while the database is away for all, so that cancels still reach robots.
- name: MANAGEMENT_ENDPOINT_HEALTH_GROUP_READINESS_INCLUDE
  value: readinessState,membership
{{- end }}

{{- range .Values.env }}
- {{ toJson . }}
{{- end }}
{{- end -}}
