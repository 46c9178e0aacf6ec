global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: sortie
    metrics_path: /actuator/prometheus
    authorization:
      credentials_file: /tmp/viewer-token
    static_configs:
      - targets: ["sortie:8080"]
