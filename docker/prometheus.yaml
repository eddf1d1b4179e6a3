global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [/etc/prometheus/weir/prometheus-rules.yaml]
scrape_configs:
  - job_name: weir
    authorization: {credentials_file: /run/secrets/observe-token}
    static_configs:
      - targets: ["weir-1:8080", "weir-2:8080"]
