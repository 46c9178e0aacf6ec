groups:
  - name: sortie
    rules:
      - alert: SortieDown
        expr: up{job="sortie"} == 0 or absent(up{job="sortie"})
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Sortie does not answer Prometheus
          description: Read its log. If it runs, check the viewer token of the scrape. Missions go on once it is back.

      - alert: SortieStoreFailing
        expr: sortie_store_up{job="sortie"} == 0
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: The store takes no commits, so no action starts
          description: Free disk space or bring PostgreSQL back. Do not restart Sortie, which delivers cancels meanwhile.

      - alert: SortieCancelUnconfirmed
        expr: sortie_robots_blocked{job="sortie"} > 0
        labels:
          severity: critical
        annotations:
          summary: "Robots that were told to stop and may still be moving: {{ $value }}"
          description: Find the blocked robots in GET /robots. Once one stands still, POST /robots/{id}/release.

      - alert: SortieResourceKept
        expr: sortie_resource_kept{job="sortie"} > 0 and sortie_resource_waiting{job="sortie"} > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Missions wait for {{ $labels.resource }}, which a robot has kept"
          description: Find the robot in GET /resources/{name}. Drive it out, or move it by hand and POST /resources/{name}/release.

      - alert: SortieRobotsHeld
        expr: sum by (kind) (sortie_robots_held{job="sortie", kind=~"failure|outage|fleet"}) > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Robots under a hold of kind {{ $labels.kind }}: {{ $value }}"
          description: Read their hold in GET /robots. Once all is well, POST /robots/{id}/resume or /fleet/resume.

      - alert: SortieRobotsOffline
        expr: sortie_robots{job="sortie", link="OFFLINE"} > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "Robots without a link: {{ $value }}"
          description: GET /robots gives each one's linkError. Check its power, network and token, or delete it.

      - alert: SortieTicksLate
        expr: |
          1 - sum without (le) (rate(sortie_tick_lateness_seconds_bucket{job="sortie", le="0.01"}[5m]))
            / rate(sortie_tick_lateness_seconds_count{job="sortie"}[5m]) > 0.01
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of ticks start more than 10 ms late"
          description: Look at loop utilization and GC pauses. Add cores, lift CPU limits or lengthen tick periods.

      - alert: SortieMemoryNearlyFull
        expr: sortie_mission_memory_share{job="sortie"} > 0.85
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the memory for missions is taken"
          description: At 100% new missions get 429. Cancel forgotten missions, or give Sortie a larger heap.

      - alert: SortieShardsUnplaced
        expr: sortie_cluster_shards_unplaced{job="sortie"} > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Shards for which a replica knows no owner: {{ $value }}"
          description: Read its log. Check that it reaches PostgreSQL and the other replicas, and that they reach it.
