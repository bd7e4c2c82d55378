# For a Prometheus beside `dateline up`.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: dateline
    static_configs:
      - targets: ["127.0.0.1:9401", "127.0.0.1:9402", "127.0.0.1:9403", "127.0.0.1:9404", "127.0.0.1:9405"]
