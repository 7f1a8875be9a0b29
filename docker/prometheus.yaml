global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts/rules.yaml]
scrape_configs:
  - job_name: allot-scheduler
    metrics_path: /actuator/prometheus
    static_configs: [{targets: ["scheduler:6830"], labels: {namespace: allot}}]
  - job_name: allot-nodes
    metrics_path: /actuator/prometheus
    static_configs: [{targets: ["nodes:6831"], labels: {namespace: allot}}]
  - job_name: allot-accounting
    metrics_path: /actuator/prometheus
    static_configs: [{targets: ["accounting:6832"], labels: {namespace: allot}}]
