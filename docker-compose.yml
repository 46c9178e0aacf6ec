# A demonstration on one machine: Sortie on PostgreSQL, two simulated robots on patrol, Prometheus and Grafana.
# The default secrets are public. Set the variables before you connect a real robot.

x-sortie: &sortie
  build: .
  read_only: true
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-robot: &robot
  <<: *sortie
  mem_limit: 384m
  healthcheck:
    disable: true
  environment:
    ROBOT_TOKEN: &robot-token ${ROBOT_TOKEN:-demo-token-of-the-robots}

services:
  sortie:
    <<: *sortie
    mem_limit: 2g
    stop_grace_period: 60s
    ports: ["127.0.0.1:8080:8080"]
    # Keeps the key under which robots' credentials are encrypted in the database.
    volumes: ["sortie:/data"]
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      SORTIE_SECURITY_ADMIN_TOKEN: ${ADMIN_TOKEN:-demo-token-of-the-admin}
      SORTIE_SECURITY_OPERATOR_TOKEN: &operator-token ${OPERATOR_TOKEN:-demo-token-of-the-operator}
      SORTIE_SECURITY_VIEWER_TOKEN: &viewer-token ${VIEWER_TOKEN:-demo-token-of-the-viewer}
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres:5432/sortie
      SPRING_DATASOURCE_USERNAME: sortie
      SPRING_DATASOURCE_PASSWORD: &database-password ${DATABASE_PASSWORD:-demo-password}
      SORTIE_ROBOTS_ONE_ID: amr-http
      SORTIE_ROBOTS_ONE_ADAPTER: http
      SORTIE_ROBOTS_ONE_URL: http://robot-http:9000
      SORTIE_ROBOTS_ONE_TOKEN: *robot-token
      SORTIE_ROBOTS_TWO_ID: amr-grpc
      SORTIE_ROBOTS_TWO_ADAPTER: grpc
      SORTIE_ROBOTS_TWO_URL: grpc://robot-grpc:9000
      SORTIE_ROBOTS_TWO_TOKEN: *robot-token

  postgres:
    image: docker.io/library/postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: sortie
      POSTGRES_PASSWORD: *database-password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: while it sets the database up, it already answers on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sortie]
      interval: 2s
      retries: 30

  robot-http:
    <<: *robot
    command: [robot, --http, "9000", --address, 0.0.0.0]

  robot-grpc:
    <<: *robot
    command: [robot, --grpc, "9000", --address, 0.0.0.0]

  # For VDA 5050 vehicles. It starts only with --profile vda5050.
  broker:
    image: docker.io/library/eclipse-mosquitto:2.0.22
    profiles: [vda5050]
    restart: unless-stopped
    ports: ["127.0.0.1:1883:1883"]
    volumes:
      - ./deploy/mosquitto.conf:/mosquitto/config/mosquitto.conf:ro

  demo:
    image: docker.io/curlimages/curl:8.14.1
    init: true
    restart: unless-stopped
    entrypoint: [sh, /demo.sh, /patrol.xml, amr-http, amr-grpc]
    depends_on:
      sortie:
        condition: service_healthy
    environment:
      SORTIE_URL: http://sortie:8080
      TOKEN: *operator-token
    volumes:
      - ./deploy/demo.sh:/demo.sh:ro
      - ./trees/patrol.xml:/patrol.xml:ro

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    restart: unless-stopped
    # Its configuration cannot read a variable, but can read a file.
    entrypoint:
      - sh
      - -c
      - printenv TOKEN >/tmp/viewer-token && exec prometheus --config.file=/etc/prometheus/prometheus.yml --storage.tsdb.path=/prometheus
    environment:
      TOKEN: *viewer-token
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./helm/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: docker.io/grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/sortie.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana-datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ./deploy/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/sortie.yml:ro
      - ./helm/files/dashboard.json:/etc/grafana/dashboards/sortie.json:ro

volumes:
  postgres:
  sortie:
