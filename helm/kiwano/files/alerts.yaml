# Each alert has an entry in docs/guides/runbook.md. The chart puts its own job in place of "kiwano".
groups:
  - name: kiwano
    rules:
      - alert: KiwanoRoleMissing
        expr: >-
          absent(process_start_time_seconds{job="kiwano",role="allocator"})
          or absent(process_start_time_seconds{job="kiwano",role="proxy"})
          or absent(process_start_time_seconds{job="kiwano",role="dispatcher"})
          or absent(process_start_time_seconds{job="kiwano",role="shard"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.role }} answers Prometheus.
          runbook: docs/guides/runbook.md#kiwanorolemissing

      - alert: KiwanoNoProxyHasRoom
        expr: max by (job) (kiwano_allocator_proxies{job="kiwano"}) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No proxy takes new clients.
          runbook: docs/guides/runbook.md#kiwanonoproxyhasroom

      - alert: KiwanoJoinsRefused
        expr: sum by (job) (rate(kiwano_proxy_refusals_total{job="kiwano",code="overloaded"}[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: Joins are refused as overloaded.
          runbook: docs/guides/runbook.md#kiwanojoinsrefused

      - alert: KiwanoNoLeader
        expr: max by (job) (kiwano_dispatcher_leading{job="kiwano"}) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No dispatcher holds the lease. Redis is probably out of reach.
          runbook: docs/guides/runbook.md#kiwanonoleader

      - alert: KiwanoNoIdleShard
        expr: max by (job) (kiwano_allocator_shards{job="kiwano",status="idle"}) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: No shard is idle, so none can split.
          runbook: docs/guides/runbook.md#kiwanonoidleshard

      - alert: KiwanoTicksLate
        expr: >-
          rate(kiwano_shard_tick_seconds_count{job="kiwano"}[2m])
          * kiwano_shard_tick_budget_seconds{job="kiwano"} < 0.8
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} skips over a fifth of its ticks."
          runbook: docs/guides/runbook.md#kiwanotickslate

      - alert: KiwanoShardFroze
        expr: increase(kiwano_shard_stalls_total{job="kiwano"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} froze, and gave up its avatars."
          runbook: docs/guides/runbook.md#kiwanoshardfroze

      # The median, since a world with rates by hop sends distant neighbors late on purpose.
      - alert: KiwanoMovesSlow
        expr: >-
          histogram_quantile(0.5, sum by (job, le) (rate(kiwano_proxy_move_to_view_seconds_bucket{job="kiwano"}[2m])))
          > on (job) 0.5 + 2 * max by (job) (kiwano_shard_tick_budget_seconds{job="kiwano"})
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Most moves take over two ticks and half a second to reach a view.
          runbook: docs/guides/runbook.md#kiwanomovesslow

      - alert: KiwanoViewsReset
        expr: sum by (job) (rate(kiwano_proxy_resets_total{job="kiwano",cause!="slow_reader"}[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Avatars keep losing their shard.
          runbook: docs/guides/runbook.md#kiwanoviewsreset

      - alert: KiwanoLinkBacklog
        expr: >-
          kiwano_shard_queued_bytes{job="kiwano"} > 16 * 2^20
          or kiwano_proxy_queued_bytes{job="kiwano",link="shard"} > 16 * 2^20
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: Over 16 MiB wait on the {{ $labels.link }} links of {{ $labels.instance }}.
          runbook: docs/guides/runbook.md#kiwanolinkbacklog

      - alert: KiwanoProxiesNearlyFull
        expr: >-
          sum by (job) (kiwano_proxy_connections{job="kiwano"})
          / sum by (job) (kiwano_proxy_max_connections{job="kiwano"}) > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The proxies hold over 80% of the connections that they take.
          runbook: docs/guides/runbook.md#kiwanoproxiesnearlyfull

      - alert: KiwanoConnectionsBreaking
        expr: >-
          sum by (job) (rate(kiwano_proxy_closes_total{job="kiwano",code=~"1006|4008"}[2m])) * 60
          > 10 + 0.1 * sum by (job) (kiwano_proxy_connections{job="kiwano"})
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of the connections break each minute.
          runbook: docs/guides/runbook.md#kiwanoconnectionsbreaking

      - alert: KiwanoEventLoopSlow
        expr: nodejs_eventloop_lag_p99_seconds{job="kiwano",role!="shard"} > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Work waits over 100 ms in {{ $labels.instance }}.
          runbook: docs/guides/runbook.md#kiwanoeventloopslow

      - alert: KiwanoRulesFailing
        expr: sum by (job, hook) (rate(kiwano_rules_failures_total{job="kiwano"}[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The hook {{ $labels.hook }} keeps failing.
          runbook: docs/guides/runbook.md#kiwanorulesfailing

      # A Redis at the edge of its memory refuses only now and then.
      - alert: KiwanoRedisFull
        expr: max by (job) (max_over_time(kiwano_redis_failing{job="kiwano",cause="full"}[1m])) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Redis is full, and refuses joins and new objects.
          runbook: docs/guides/runbook.md#kiwanoredisfull

      - alert: KiwanoObjectWritesFailing
        expr: >-
          sum by (job, outcome)
          (rate(kiwano_proxy_object_writes_total{job="kiwano",outcome=~"unavailable|worldFull"}[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Writes of objects keep failing as {{ $labels.outcome }}.
          runbook: docs/guides/runbook.md#kiwanoobjectwritesfailing

      - alert: KiwanoEventsStalled
        expr: max by (job) (kiwano_proxy_events_write_age_seconds{job="kiwano"}) > 30
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Proxies cannot write their events to Redis.
          runbook: docs/guides/runbook.md#kiwanoeventsstalled
