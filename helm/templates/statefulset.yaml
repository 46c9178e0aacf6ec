{{- $sqlite := not .Values.postgresql.url }}
# A StatefulSet never starts a pod while its predecessor may still run, so the store has one writer even in an upgrade.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "sortie.name" . }}
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  serviceName: {{ include "sortie.name" . }}-pods
  # Lets an upgrade replace a pod that never became ready.
  podManagementPolicy: Parallel
  {{- if .Values.cluster.enabled }}
  # A new pod takes its share before an upgrade stops the next.
  minReadySeconds: 10
  {{- end }}
  selector:
    matchLabels:
      {{- include "sortie.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "sortie.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/config" (toJson .Values.config | sha256sum)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "sortie.podBasics" . | nindent 6 }}
      affinity: {{ include "sortie.affinity" . }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      containers:
        - name: sortie
          image: {{ include "sortie.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          securityContext: {{ toJson .Values.securityContext }}
          resources: {{ toJson .Values.resources }}
          env:
            {{- include "sortie.environment" . | trim | nindent 12 }}
          ports:
            - name: http
              containerPort: 8080
            {{- if .Values.grpc.enabled }}
            - name: grpc
              containerPort: 9090
            {{- end }}
            {{- if .Values.cluster.enabled }}
            - name: cluster
              containerPort: 7355
            - name: forward
              containerPort: 7356
          # Services need a moment to stop sending to a pod that is being deleted.
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"]
            {{- end }}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          volumeMounts:
            - {name: config, mountPath: /etc/sortie/config, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if $sqlite }}
            - {name: data, mountPath: /data}
            {{- end }}
            {{- if .Values.grpc.tlsSecret }}
            - {name: grpc-tls, mountPath: /etc/sortie/grpc-tls, readOnly: true}
            {{- end }}
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "sortie.name" . }}
        - name: tmp
          emptyDir: {}
        {{- if and $sqlite .Values.persistence.existingClaim }}
        - name: data
          persistentVolumeClaim:
            claimName: {{ quote .Values.persistence.existingClaim }}
        {{- end }}
        {{- with .Values.grpc.tlsSecret }}
        - name: grpc-tls
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
  {{- if and $sqlite (not .Values.persistence.existingClaim) }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ quote .Values.persistence.size }}
  {{- end }}
