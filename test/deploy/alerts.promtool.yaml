# One sample a minute. A case without exp_alerts expects quiet.
rule_files: [../../helm/kiwano/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: the last shard goes
    interval: 1m
    input_series:
      - { series: 'process_start_time_seconds{job="kiwano",role="allocator"}', values: 1+0x30 }
      - { series: 'process_start_time_seconds{job="kiwano",role="proxy"}', values: 1+0x30 }
      - { series: 'process_start_time_seconds{job="kiwano",role="dispatcher"}', values: 1+0x30 }
      - { series: 'process_start_time_seconds{job="kiwano",role="shard"}', values: 1+0x9 stale }
    alert_rule_test:
      - { alertname: KiwanoRoleMissing, eval_time: 11m }
      - alertname: KiwanoRoleMissing
        eval_time: 13m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: critical, role: shard }
            exp_annotations:
              summary: No shard answers Prometheus.
              runbook: docs/guides/runbook.md#kiwanorolemissing

  - name: one allocator sees no proxy, and then neither does
    interval: 1m
    input_series:
      - { series: 'kiwano_allocator_proxies{job="kiwano",instance="a"}', values: 0+0x30 }
      - { series: 'kiwano_allocator_proxies{job="kiwano",instance="b"}', values: 2+0x9 0+0x20 }
    alert_rule_test:
      - { alertname: KiwanoNoProxyHasRoom, eval_time: 9m }
      - alertname: KiwanoNoProxyHasRoom
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: critical }
            exp_annotations:
              summary: No proxy takes new clients.
              runbook: docs/guides/runbook.md#kiwanonoproxyhasroom

  - name: rate limits do not count, and overload does
    interval: 1m
    input_series:
      - { series: 'kiwano_proxy_refusals_total{job="kiwano",code="rate_limited"}', values: 0+100x30 }
      - { series: 'kiwano_proxy_refusals_total{job="kiwano",code="overloaded"}', values: 0+0x9 5+5x20 }
    alert_rule_test:
      - { alertname: KiwanoJoinsRefused, eval_time: 11m }
      - alertname: KiwanoJoinsRefused
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: critical }
            exp_annotations:
              summary: Joins are refused as overloaded.
              runbook: docs/guides/runbook.md#kiwanojoinsrefused

  - name: a standby is fine, until the leader loses the lease
    interval: 1m
    input_series:
      - { series: 'kiwano_dispatcher_leading{job="kiwano",instance="a"}', values: 0+0x30 }
      - { series: 'kiwano_dispatcher_leading{job="kiwano",instance="b"}', values: 1+0x9 0+0x20 }
    alert_rule_test:
      - { alertname: KiwanoNoLeader, eval_time: 9m }
      - alertname: KiwanoNoLeader
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: critical }
            exp_annotations:
              summary: No dispatcher holds the lease. Redis is probably out of reach.
              runbook: docs/guides/runbook.md#kiwanonoleader

  - name: the autoscaler gets five minutes to replace the idle shard
    interval: 1m
    input_series:
      - { series: 'kiwano_allocator_shards{job="kiwano",status="draining"}', values: 0+0x30 }
      - { series: 'kiwano_allocator_shards{job="kiwano",status="idle"}', values: 1+0x9 0+0x20 }
    alert_rule_test:
      - { alertname: KiwanoNoIdleShard, eval_time: 14m }
      - alertname: KiwanoNoIdleShard
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning }
            exp_annotations:
              summary: No shard is idle, so none can split.
              runbook: docs/guides/runbook.md#kiwanonoidleshard

  - name: a shard falls to every second tick
    interval: 1m
    input_series:
      - { series: 'kiwano_shard_tick_budget_seconds{job="kiwano",instance="a"}', values: 0.1+0x30 }
      - { series: 'kiwano_shard_tick_seconds_count{job="kiwano",instance="a"}', values: 0+600x10 6300+300x20 }
    alert_rule_test:
      - { alertname: KiwanoTicksLate, eval_time: 10m }
      - alertname: KiwanoTicksLate
        eval_time: 17m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning, instance: a }
            exp_annotations:
              summary: a skips over a fifth of its ticks.
              runbook: docs/guides/runbook.md#kiwanotickslate

  - name: one freeze, which is forgotten after ten minutes
    interval: 1m
    input_series:
      - { series: 'kiwano_shard_stalls_total{job="kiwano",instance="a"}', values: 0+0x9 1+0x20 }
    alert_rule_test:
      - { alertname: KiwanoShardFroze, eval_time: 9m }
      - { alertname: KiwanoShardFroze, eval_time: 25m }
      - alertname: KiwanoShardFroze
        eval_time: 11m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning, instance: a }
            exp_annotations:
              summary: a froze, and gave up its avatars.
              runbook: docs/guides/runbook.md#kiwanoshardfroze

  - name: moves go from under a tick to over a second
    interval: 1m
    input_series:
      - { series: 'kiwano_shard_tick_budget_seconds{job="kiwano",instance="a"}', values: 0.1+0x30 }
      - { series: 'kiwano_proxy_move_to_view_seconds_bucket{job="kiwano",le="0.1"}', values: 0+100x10 1000+0x20 }
      - { series: 'kiwano_proxy_move_to_view_seconds_bucket{job="kiwano",le="1"}', values: 0+100x10 1000+0x20 }
      - { series: 'kiwano_proxy_move_to_view_seconds_bucket{job="kiwano",le="2"}', values: 0+100x31 }
      - { series: 'kiwano_proxy_move_to_view_seconds_bucket{job="kiwano",le="+Inf"}', values: 0+100x31 }
    alert_rule_test:
      - { alertname: KiwanoMovesSlow, eval_time: 10m }
      - alertname: KiwanoMovesSlow
        eval_time: 19m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning }
            exp_annotations:
              summary: Most moves take over two ticks and half a second to reach a view.
              runbook: docs/guides/runbook.md#kiwanomovesslow

  - name: slow readers and one crash pass, and steady losses do not
    interval: 1m
    input_series:
      - { series: 'kiwano_proxy_resets_total{job="kiwano",cause="slow_reader"}', values: 0+50x30 }
      - { series: 'kiwano_proxy_resets_total{job="kiwano",cause="shard_lost"}', values: 0 0 900+0x8 910+10x20 }
    alert_rule_test:
      - { alertname: KiwanoViewsReset, eval_time: 3m }
      - { alertname: KiwanoViewsReset, eval_time: 8m }
      - alertname: KiwanoViewsReset
        eval_time: 19m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning }
            exp_annotations:
              summary: Avatars keep losing their shard.
              runbook: docs/guides/runbook.md#kiwanoviewsreset

  - name: clients' queues do not count, and a link's does
    interval: 1m
    input_series:
      - { series: 'kiwano_proxy_queued_bytes{job="kiwano",instance="p",link="client"}', values: 50000000+0x30 }
      - { series: 'kiwano_shard_queued_bytes{job="kiwano",instance="a",link="peer"}', values: 1000+0x9 20000000+0x20 }
    alert_rule_test:
      - { alertname: KiwanoLinkBacklog, eval_time: 9m }
      - alertname: KiwanoLinkBacklog
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning, instance: a, link: peer }
            exp_annotations:
              summary: Over 16 MiB wait on the peer links of a.
              runbook: docs/guides/runbook.md#kiwanolinkbacklog

  - name: one full proxy is fine while another has room
    interval: 1m
    input_series:
      - { series: 'kiwano_proxy_max_connections{job="kiwano",instance="a"}', values: 1000+0x30 }
      - { series: 'kiwano_proxy_max_connections{job="kiwano",instance="b"}', values: 1000+0x30 }
      - { series: 'kiwano_proxy_connections{job="kiwano",instance="a"}', values: 1000+0x30 }
      - { series: 'kiwano_proxy_connections{job="kiwano",instance="b"}', values: 100+0x9 700+0x20 }
    alert_rule_test:
      - { alertname: KiwanoProxiesNearlyFull, eval_time: 9m }
      - alertname: KiwanoProxiesNearlyFull
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning }
            exp_annotations:
              summary: The proxies hold over 80% of the connections that they take.
              runbook: docs/guides/runbook.md#kiwanoproxiesnearlyfull

  - name: drains and a few broken connections pass, and many do not
    interval: 1m
    input_series:
      - { series: 'kiwano_proxy_connections{job="kiwano"}', values: 1000+0x30 }
      - { series: 'kiwano_proxy_closes_total{job="kiwano",code="4001"}', values: 0+900x30 }
      - { series: 'kiwano_proxy_closes_total{job="kiwano",code="1006"}', values: 0+20x10 500+300x20 }
    alert_rule_test:
      - { alertname: KiwanoConnectionsBreaking, eval_time: 10m }
      - alertname: KiwanoConnectionsBreaking
        eval_time: 19m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning }
            exp_annotations:
              summary: Over a tenth of the connections break each minute.
              runbook: docs/guides/runbook.md#kiwanoconnectionsbreaking

  - name: a shard's long ticks do not count, and a proxy's delay does
    interval: 1m
    input_series:
      - { series: 'nodejs_eventloop_lag_p99_seconds{job="kiwano",instance="a",role="shard"}', values: 0.5+0x30 }
      - {
          series: 'nodejs_eventloop_lag_p99_seconds{job="kiwano",instance="p",role="proxy"}',
          values: 0.011+0x9 0.2+0x20,
        }
    alert_rule_test:
      - { alertname: KiwanoEventLoopSlow, eval_time: 9m }
      - alertname: KiwanoEventLoopSlow
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning, instance: p, role: proxy }
            exp_annotations:
              summary: Work waits over 100 ms in p.
              runbook: docs/guides/runbook.md#kiwanoeventloopslow

  - name: one failure of a hook passes, and failures that go on do not
    interval: 1m
    input_series:
      - { series: 'kiwano_rules_failures_total{job="kiwano",instance="a",hook="join"}', values: 0 0 1+0x8 2+1x20 }
      - { series: 'kiwano_rules_failures_total{job="kiwano",instance="a",hook="move"}', values: 0+0x30 }
    alert_rule_test:
      - { alertname: KiwanoRulesFailing, eval_time: 8m }
      - alertname: KiwanoRulesFailing
        eval_time: 17m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning, hook: join }
            exp_annotations:
              summary: The hook join keeps failing.
              runbook: docs/guides/runbook.md#kiwanorulesfailing

  - name: one refusal for memory passes, and so does another cause, but a Redis that stays full does not
    interval: 1m
    input_series:
      - { series: 'kiwano_redis_failing{job="kiwano",cause="read_only"}', values: 1+0x30 }
      - { series: 'kiwano_redis_failing{job="kiwano",cause="full"}', values: 0 0 1 0+0x6 1+0x20 }
    alert_rule_test:
      - { alertname: KiwanoRedisFull, eval_time: 4m }
      - alertname: KiwanoRedisFull
        eval_time: 13m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: critical }
            exp_annotations:
              summary: Redis is full, and refuses joins and new objects.
              runbook: docs/guides/runbook.md#kiwanoredisfull

  - name: conflicts and one short outage pass, and writes that stay unavailable do not
    interval: 1m
    input_series:
      - { series: 'kiwano_proxy_object_writes_total{job="kiwano",outcome="conflict"}', values: 0+100x30 }
      - { series: 'kiwano_proxy_object_writes_total{job="kiwano",outcome="unavailable"}', values: 0 50+0x8 55+5x20 }
    alert_rule_test:
      - { alertname: KiwanoObjectWritesFailing, eval_time: 7m }
      - alertname: KiwanoObjectWritesFailing
        eval_time: 17m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning, outcome: unavailable }
            exp_annotations:
              summary: Writes of objects keep failing as unavailable.
              runbook: docs/guides/runbook.md#kiwanoobjectwritesfailing

  - name: events wait for a restart of Redis, and later one proxy's wait for good
    interval: 1m
    input_series:
      - { series: 'kiwano_proxy_events_write_age_seconds{job="kiwano",instance="a"}', values: 0.5+0x30 }
      - { series: 'kiwano_proxy_events_write_age_seconds{job="kiwano",instance="b"}', values: 0 0 45 0+0x6 60+60x20 }
    alert_rule_test:
      - { alertname: KiwanoEventsStalled, eval_time: 4m }
      - alertname: KiwanoEventsStalled
        eval_time: 13m
        exp_alerts:
          - exp_labels: { job: kiwano, severity: warning }
            exp_annotations:
              summary: Proxies cannot write their events to Redis.
              runbook: docs/guides/runbook.md#kiwanoeventsstalled
