# What the instances of compose.yaml run. The provider is the simulator until OPENAI_BASE_URL names another.
providers:
  openai:
    base_url: ${OPENAI_BASE_URL}
    api_key: ${OPENAI_API_KEY:-}
models:
  small:
    model: gpt-4o-mini
    price: {input: 0.15, output: 0.60}
  embedder:
    model: text-embedding-3-small
tasks:
  sentiment:
    models: [small]
    prompt: "Is this review positive? {{input}}"
    schema: {type: object, properties: {positive: {type: boolean}}, required: [positive]}

kafka:
  bootstrap_servers: kafka:19092
  properties:
    num.standby.replicas: 1
schema_registry:
  url: http://registry:8081
ledger:
  url: postgresql://postgres:5432/weir
  username: weir
  password: ${POSTGRES_PASSWORD}
vectors:
  url: postgresql://postgres:5432/weir
  username: weir
  password: ${POSTGRES_PASSWORD}
  model: embedder
http:
  host: 0.0.0.0
  port: 8080
  tokens:
    - {token: "${WEIR_ADMIN_TOKEN}", role: admin}
    - {token: "${WEIR_OBSERVE_TOKEN}", role: observe}
