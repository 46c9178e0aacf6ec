{{- $sqlite := not .Values.postgresql.url }}
# Not a StatefulSet, which never replaces a pod on a dead node. The store's lock keeps a second writer out.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "sortie.name" . }}
  labels:
    {{- include "sortie.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  {{- if .Values.cluster.enabled }}
  # A new pod takes its share before an upgrade stops the next.
  minReadySeconds: 10
  # The old pod goes first: it may be a single instance, which keeps others out of its database, or hold the only free node.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- else }}
  strategy:
    type: Recreate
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
      tolerations: {{ include "sortie.tolerations" . }}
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
        {{- if $sqlite }}
        - name: data
          persistentVolumeClaim:
            claimName: {{ include "sortie.claim" . | quote }}
        {{- end }}
        {{- with .Values.grpc.tlsSecret }}
        - name: grpc-tls
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
