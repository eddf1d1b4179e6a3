# The whole stack on one machine. Only loopback ports are published. docs/deploying.md says how to start it.
name: weir

x-image: &image
  image: weir:local
  pull_policy: never
  read_only: true
  # RocksDB and SQLite unpack their native libraries here.
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-instance: &instance
  <<: *image
  command: [serve, --config, /etc/weir/weir.yaml, --data-dir, /var/lib/weir]
  environment:
    JAVA_OPTS: -Xmx1g
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-http://simulator:9100/v1}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in docker/.env}
    WEIR_ADMIN_TOKEN: ${WEIR_ADMIN_TOKEN:?Set it in docker/.env}
    WEIR_OBSERVE_TOKEN: ${WEIR_OBSERVE_TOKEN:?Set it in docker/.env}
  configs:
    - {source: weir, target: /etc/weir/weir.yaml}
  mem_limit: 2g
  # The longest call, and a minute to close.
  stop_grace_period: 3m
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
    registry: {condition: service_started}
    simulator: {condition: service_started}

services:
  weir-1:
    <<: *instance
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["weir-1:/var/lib/weir"]

  weir-2:
    <<: *instance
    ports: ["127.0.0.1:8082:8080"]
    volumes: ["weir-2:/var/lib/weir"]

  simulator:
    <<: *image
    build: {context: .., dockerfile: docker/Dockerfile}
    pull_policy: build
    command: [simulate, --host, 0.0.0.0, --port, "9100", --latency-ms, "400", --fault, server_error=0.05]
    mem_limit: 512m

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://localhost:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 10s
      timeout: 20s
      retries: 12

  registry:
    image: confluentinc/cp-schema-registry:8.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:8081:8081"]
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka:19092
    depends_on:
      kafka: {condition: service_healthy}

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql"]
    environment:
      POSTGRES_USER: weir
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in docker/.env}
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, weir]
      interval: 5s
      retries: 12

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    secrets: [observe-token]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring:/etc/prometheus/weir:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Set it in docker/.env}
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/weir.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/weir.yaml:ro
      - ../monitoring:/etc/grafana/weir:ro

configs:
  weir: {file: ./weir.yaml}

secrets:
  observe-token: {environment: WEIR_OBSERVE_TOKEN}

volumes:
  weir-1:
  weir-2:
  kafka:
  postgres:
  prometheus:
