# A fleet with bots, Prometheus and Grafana, for trials on one machine:
#   docker compose --file deploy/compose.yaml up --build
# Its keys are public and Grafana asks for no login, so every port is published on loopback alone.
name: kiwano

x-kiwano: &kiwano
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]

x-environment: &environment
  KIWANO_PORT: "7400"
  KIWANO_ADMIN_PORT: "9400"
  KIWANO_REDIS: redis://redis:6379
  KIWANO_ANONYMOUS: "true"
  KIWANO_API_KEY: ${KIWANO_API_KEY:-trial}
  KIWANO_FLEET_SECRET: ${KIWANO_FLEET_SECRET:-trial}
  # Low enough for the bots to use several shards.
  KIWANO_SPLIT_AT: "150"

x-role: &role
  <<: *kiwano
  environment: *environment
  depends_on: [redis]
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9400/readyz"]
    interval: 3s
    start_period: 60s

services:
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, "", --appendonly, "yes", --appendfsync, always]
    volumes: ["objects:/data"]
    restart: unless-stopped

  allocator:
    <<: *role
    command: [allocator]

  dispatcher:
    <<: *role
    command: [dispatcher]

  shard:
    <<: *role
    command: [shard]
    deploy: { replicas: 4 }

  proxy-0:
    <<: *role
    command: [proxy]
    environment:
      <<: *environment
      KIWANO_ADVERTISE: ws://localhost:7400/proxy/0/ws

  proxy-1:
    <<: *role
    command: [proxy]
    environment:
      <<: *environment
      KIWANO_ADVERTISE: ws://localhost:7400/proxy/1/ws

  edge:
    image: haproxy:3.0-alpine
    restart: unless-stopped
    ports: ["127.0.0.1:7400:7400"]
    volumes: ["./compose/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    depends_on:
      allocator: { condition: service_healthy }
      proxy-0: { condition: service_healthy }
      proxy-1: { condition: service_healthy }

  bots:
    <<: *kiwano
    command: [swarm, --url, "http://localhost:7400", --avatars, "${BOTS:-300}", --seconds, "604800"]
    # In the edge's network, localhost:7400 means what it means to a browser.
    network_mode: service:edge

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/kiwano/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/kiwano-dashboards/world.json
    volumes:
      - ./compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/kiwano.yaml:ro
      - ./compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/kiwano.yaml:ro
      - ../helm/kiwano/files/dashboards:/etc/kiwano-dashboards:ro

volumes:
  objects:
