# For `promtool test rules`. Each alert stays quiet for a healthy instance and a short blip, and fires for a lasting fault.
rule_files: [../../../../helm/files/alerts.yaml]
evaluation_interval: 15s
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="sortie", instance="a"}', values: 1 1 0 0 0 stale}
    alert_rule_test:
      - {alertname: SortieDown, eval_time: 2m30s}
      - alertname: SortieDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {job: sortie, instance: a, severity: critical}
            exp_annotations: &down
              summary: Sortie does not answer Prometheus
              description: Read its log. If it runs, check the viewer token of the scrape. Missions go on once it is back.
      - alertname: SortieDown
        eval_time: 7m
        exp_alerts:
          - {exp_labels: {job: sortie, severity: critical}, exp_annotations: *down}

  - interval: 15s
    input_series:
      - {series: 'sortie_store_up{job="sortie"}', values: 1 0 1 1 0 0 0 0 1}
      - {series: 'sortie_robots_blocked{job="sortie"}', values: 0 0 2 0}
      - {series: 'sortie_robots_held{job="sortie", kind="failure"}', values: 3x8}
      - {series: 'sortie_robots_held{job="sortie", kind="drain"}', values: 1x8}
    alert_rule_test:
      - {alertname: SortieStoreFailing, eval_time: 15s}
      - alertname: SortieStoreFailing
        eval_time: 90s
        exp_alerts:
          - exp_labels: {job: sortie, severity: critical}
            exp_annotations:
              summary: The store takes no commits, so no action starts
              description: Free disk space or bring PostgreSQL back. Do not restart Sortie, which delivers cancels meanwhile.
      - {alertname: SortieStoreFailing, eval_time: 2m}
      - {alertname: SortieCancelUnconfirmed, eval_time: 15s}
      - alertname: SortieCancelUnconfirmed
        eval_time: 30s
        exp_alerts:
          - exp_labels: {job: sortie, severity: critical}
            exp_annotations:
              summary: "Robots that were told to stop and may still be moving: 2"
              description: Find the blocked robots in GET /robots. Once one stands still, POST /robots/{id}/release.
      - alertname: SortieRobotsHeld
        eval_time: 90s
        exp_alerts:
          - exp_labels: {kind: failure, severity: warning}
            exp_annotations:
              summary: "Robots under a hold of kind failure: 3"
              description: Read their hold in GET /robots. Once all is well, POST /robots/{id}/resume or /fleet/resume.

  - interval: 1m
    input_series:
      - {series: 'sortie_robots{job="sortie", link="ONLINE"}', values: 9+0x12}
      - {series: 'sortie_robots{job="sortie", link="OFFLINE"}', values: 0 1 0 3+0x9}
      - {series: 'sortie_mission_memory_share{job="sortie"}', values: 0.8+0x5 0.9+0x6}
      - {series: 'sortie_tick_lateness_seconds_bucket{job="sortie", instance="late", le="0.01"}', values: 0+950x12}
      - {series: 'sortie_tick_lateness_seconds_count{job="sortie", instance="late"}', values: 0+1000x12}
      - {series: 'sortie_tick_lateness_seconds_bucket{job="sortie", instance="punctual", le="0.01"}', values: 0+995x12}
      - {series: 'sortie_tick_lateness_seconds_count{job="sortie", instance="punctual"}', values: 0+1000x12}
      - {series: 'sortie_tick_lateness_seconds_bucket{job="sortie", instance="idle", le="0.01"}', values: 7+0x12}
      - {series: 'sortie_tick_lateness_seconds_count{job="sortie", instance="idle"}', values: 9+0x12}
    alert_rule_test:
      - {alertname: SortieRobotsOffline, eval_time: 4m}
      - alertname: SortieRobotsOffline
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: sortie, link: OFFLINE, severity: warning}
            exp_annotations:
              summary: "Robots without a link: 3"
              description: GET /robots gives each one's linkError. Check its power, network and token, or delete it.
      - {alertname: SortieTicksLate, eval_time: 4m}
      - alertname: SortieTicksLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: sortie, instance: late, severity: warning}
            exp_annotations:
              summary: 5% of ticks start more than 10 ms late
              description: Look at loop utilization and GC pauses. Add cores, lift CPU limits or lengthen tick periods.
      - {alertname: SortieMemoryNearlyFull, eval_time: 10m}
      - alertname: SortieMemoryNearlyFull
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: sortie, severity: warning}
            exp_annotations:
              summary: 90% of the memory for missions is taken
              description: At 100% new missions get 429. Cancel forgotten missions, or give Sortie a larger heap.

  - interval: 15s
    input_series:
      - {series: 'sortie_cluster_shards_unplaced{job="sortie"}', values: 0 21 0 64x8}
    alert_rule_test:
      - {alertname: SortieShardsUnplaced, eval_time: 15s}
      - alertname: SortieShardsUnplaced
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: sortie, severity: critical}
            exp_annotations:
              summary: "Shards for which a replica knows no owner: 64"
              description: Read its log. Check that it reaches PostgreSQL and the other replicas, and that they reach it.
