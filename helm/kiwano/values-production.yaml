# An example to copy. It needs the Secrets that it names, metrics-server, KEDA and the Prometheus Operator:
# docs/guides/deploy.md says how to get each.

image:
  repository: registry.example.com/kiwano

publicUrl: https://play.example.com
ingress:
  enabled: true
  className: haproxy
  tlsSecret: play-example-com

auth:
  existingSecret: kiwano-tokens
secrets:
  existingSecret: kiwano-keys
fleetTls:
  existingSecret: kiwano-fleet-tls

redis:
  url: rediss://sentinel-0.redis.example.com:26379
  existingSecret: kiwano-redis
  tls:
    existingSecret: kiwano-redis-ca
    serverName: redis.example.com
  sentinel:
    name: mymaster
    addresses: [sentinel-1.redis.example.com:26379, sentinel-2.redis.example.com:26379]

settings:
  allowedOrigins: [https://example.com, https://play.example.com]
  drainTimeoutMs: 60000

# A proxy or a shard works on one thread, so each asks for one core. A CPU limit would stall ticks.
proxy:
  replicas: 3
  maxReplicas: 24
  resources:
    requests: { cpu: "1", memory: 1Gi }
    limits: { memory: 2Gi }
  autoscaling:
    enabled: true

shard:
  replicas: 4
  maxReplicas: 32
  resources:
    requests: { cpu: "1", memory: 1Gi }
    limits: { memory: 2Gi }
  autoscaling:
    enabled: true
    prometheusUrl: http://prometheus-operated.monitoring.svc:9090
    minIdle: 2

networkPolicy:
  clients:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: ingress }
  scrapers:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }

monitoring:
  serviceMonitor:
    enabled: true
    labels: { release: monitoring }
  prometheusRule:
    enabled: true
    labels: { release: monitoring }
  dashboards:
    enabled: true
