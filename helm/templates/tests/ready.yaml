# `helm test`: through the Service, Sortie is ready and refuses a request without a token.
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "sortie.name" . }}-test
  annotations:
    helm.sh/hook: test
spec:
  {{- include "sortie.podBasics" . | nindent 2 }}
  tolerations: {{ toJson .Values.tolerations }}
  restartPolicy: Never
  containers:
    - name: test
      image: {{ include "sortie.image" . | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      securityContext: {{ toJson .Values.securityContext }}
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {memory: 32Mi}
      env:
        - {name: HOST, value: {{ include "sortie.name" . | quote }}}
        - {name: PORT, value: {{ quote .Values.service.port }}}
      command:
        - bash
        - -euc
        - |
          expect() {
            exec 3<>"/dev/tcp/$HOST/$PORT"
            printf 'GET %s HTTP/1.0\r\n\r\n' "$2" >&3
            read -r -t 10 _ status _ <&3
            echo "$2: $status"
            [ "$status" = "$1" ]
          }
          expect 200 /actuator/health/readiness
          expect 401 /missions
