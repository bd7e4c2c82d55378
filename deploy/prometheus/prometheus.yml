# For docker-compose.yml, and for a Prometheus in the namespace of deploy/kubernetes.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: dateline
    authorization:
      credentials_file: /run/secrets/token
    # Each name resolves to one address for each worker, so workers are found as they are added.
    dns_sd_configs:
      - {names: [ingest], port: 9401, type: A, refresh_interval: 15s}
      - {names: [tagger], port: 9402, type: A, refresh_interval: 15s}
      - {names: [updater], port: 9403, type: A, refresh_interval: 15s}
      - {names: [resolver], port: 9404, type: A, refresh_interval: 15s}
      - {names: [console], port: 9405, type: A, refresh_interval: 15s}
