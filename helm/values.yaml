image:
  # No image is published: build the Dockerfile, push it to your registry and name it here.
  repository: sortie
  # The chart's appVersion unless set.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than 1 needs cluster.enabled.
replicaCount: 1

cluster:
  # The pods share the robots, and take over from each other. Needs postgresql.url.
  enabled: false
  # Whether pods must be on different nodes (required), or only should (preferred). Unused if affinity has its own rule.
  antiAffinity: preferred
  # How many pods a node drain may take away at a time.
  maxUnavailable: 1
  # Lets only the pods of this release reach the ports between replicas.
  networkPolicy: true

auth:
  # A Secret with any of the keys admin-token, operator-token and viewer-token. Without one the chart makes random
  # tokens and keeps them across upgrades. Name one if your tool only renders the chart, as Argo CD does.
  existingSecret: ""
  oidc:
    # Accepts this provider's JWTs as well. Needs an audience.
    issuerUri: ""
    audience: ""
    rolesClaim: roles

encryption:
  # A Secret whose key "key" encrypts robots' credentials in the store, with "previous-key" while you change it. Without
  # one the chart makes a random key and keeps it, even after an uninstall. Name one if your tool only renders the chart.
  existingSecret: ""

# The outside services that trees may call, by name. Their credentials come from Secrets.
services: {}
#  wms:
#    url: https://wms.example.com/api
#    existingSecret: wms
#    # The Secret's key that holds a bearer token, and those that hold further headers.
#    tokenKey: token
#    headerKeys: {X-Api-Key: api-key}
#    # Any other setting of a service in docs/settings.md.
#    settings: {idempotent: true, timeout: 5s}

# The volume for SQLite. It is not made when postgresql.url is set, and never deleted. Its size may grow, if the storage
# class allows that.
persistence:
  size: 10Gi
  storageClass: ""
  existingClaim: ""

postgresql:
  # jdbc:postgresql://host:5432/database, without the password.
  url: ""
  # A Secret with the user and the password.
  existingSecret: ""
  usernameKey: username
  passwordKey: password

service:
  type: ClusterIP
  port: 8080
  annotations: {}

# The listener for robots that dial in, with a Service of its own.
grpc:
  enabled: false
  # A kubernetes.io/tls Secret. Without one, robots' tokens cross the network unencrypted.
  tlsSecret: ""
  service:
    type: ClusterIP
    port: 9090
    annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  # Event streams must not be buffered or cut short. With another controller than ingress-nginx, add its equivalents.
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-body-size: 16m

monitoring:
  # These two need the Prometheus Operator. The scrape uses the viewer token.
  serviceMonitor:
    enabled: false
    interval: 15s
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

# There is one tick loop for each CPU requested, unless config sets sortie.loops.
# No processor limit: throttling stops every tick loop for tens of milliseconds at a time.
resources:
  requests:
    cpu: "1"
    memory: 2Gi
  limits:
    memory: 2Gi

# Any setting of docs/settings.md, written as in application.yaml. It goes into a ConfigMap, so give secrets by env.
config: {}
env: []
volumes: []
volumeMounts: []

terminationGracePeriodSeconds: 60

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
# A pod on PostgreSQL leaves an unreachable or unready node after 30 s, unless these name that taint.
tolerations: []
affinity: {}
