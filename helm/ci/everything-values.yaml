# Turns on every part of the chart, for `helm lint` and the checks.
image: {repository: weir}
secret: weir
config:
  kafka: {bootstrap_servers: "kafka:19092", partitions: 4}
  providers:
    openai: {base_url: "http://simulator:9100/v1", api_key: "${OPENAI_API_KEY}"}
  models:
    small: {model: gpt-4o-mini, timeout: 5m30s}
  tasks:
    sentiment:
      models: [small]
      prompt: "Is this review positive? {{input}}"
      schema: sentiment.json
files:
  sentiment.json: '{"type": "object", "properties": {"positive": {"type": "boolean"}}, "required": ["positive"]}'
  reviews.csv: |
    request_id,input
    nightly-1,Arrived early and works.
  golden.jsonl: |
    {"name": "works", "input": "It works.", "expect": {"status": "success"}}
executor:
  autoscaling: {enabled: true}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
networkPolicy:
  egress:
    - ports: [{port: 443}, {port: 19092}, {port: 53, protocol: UDP}]
cronJobs:
  nightly: {schedule: "0 2 * * *", args: [submit, /etc/weir/reviews.csv]}
  golden: {schedule: "0 6 * * 1", args: [eval, /etc/weir/golden.jsonl]}
