global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: kiwano
    # Compose gives a service one address for each replica.
    dns_sd_configs:
      - names: [allocator, dispatcher, shard, proxy-0, proxy-1]
        type: A
        port: 9400
        refresh_interval: 5s
