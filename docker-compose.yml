# Dateline on one machine. It needs DATELINE_TOKEN, in the environment or in .env; see docs/operations.md.
name: dateline

x-service: &service
  image: dateline:0.1.0
  pull_policy: never
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    kafka: {condition: service_healthy}
    schema-registry: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import os, urllib.request as web; web.build_opener(web.ProxyHandler({})).open("http://127.0.0.1:" + os.environ["DATELINE_METRICS_PORT"] + "/ready")
    interval: 10s
    timeout: 5s
    start_period: 120s

x-environment: &environment
  DATELINE_BOOTSTRAP_SERVERS: kafka:19092
  DATELINE_SCHEMA_REGISTRY_URL: http://schema-registry:8081
  DATELINE_SNAPSHOTS: /var/lib/dateline/network
  DATELINE_TOKEN: ${DATELINE_TOKEN:-}
  # Every address of the container. What the host exposes is under `ports`, and that is loopback only.
  DATELINE_HTTP_HOST: 0.0.0.0
  DATELINE_METRICS_HOST: 0.0.0.0

services:
  ingest:
    <<: *service
    # The other services use the image that this one builds.
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [serve, ingest]
    environment:
      <<: *environment
      DATELINE_METRICS_PORT: 9401
      DATELINE_STATE: /var/lib/dateline/ingest
      DATELINE_FEED: ${DATELINE_FEED:-}
      DATELINE_WIKI: ${DATELINE_WIKI:-}
      DATELINE_WIKI_CONTACT: ${DATELINE_WIKI_CONTACT:-}
    ports: ["127.0.0.1:8081:8081"]
    volumes: ["ingest:/var/lib/dateline/ingest"]

  # The tagger, updater and resolver publish no port and have no fixed name, so --scale works on each.
  tagger:
    <<: *service
    command: [serve, tagger]
    environment:
      <<: *environment
      DATELINE_METRICS_PORT: 9402

  updater:
    <<: *service
    command: [serve, updater]
    environment:
      <<: *environment
      DATELINE_METRICS_PORT: 9403
    volumes: ["network:/var/lib/dateline/network"]

  resolver:
    <<: *service
    command: [serve, resolver]
    environment:
      <<: *environment
      DATELINE_METRICS_PORT: 9404
    volumes: ["network:/var/lib/dateline/network:ro"]

  console:
    <<: *service
    command: [serve, console]
    environment:
      <<: *environment
      DATELINE_METRICS_PORT: 9405
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["network:/var/lib/dateline/network:ro"]

  kafka:
    image: apache/kafka:4.3.1
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      CLUSTER_ID: ZGF0ZWxpbmUtY29tcG9zZQ
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # Dateline makes its topics with the settings that they need.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # Forgetting offsets during a long stop would resolve everything again.
      KAFKA_OFFSETS_RETENTION_MINUTES: 5256000
      # Readers wait behind a killed resolver's transaction until this check aborts it.
      KAFKA_TRANSACTION_ABORT_TIMED_OUT_TRANSACTION_CLEANUP_INTERVAL_MS: 1000
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/19092"]
      interval: 5s
      start_period: 60s

  schema-registry:
    image: confluentinc/cp-schema-registry:8.1.1
    restart: unless-stopped
    depends_on:
      kafka: {condition: service_healthy}
    environment:
      SCHEMA_REGISTRY_HOST_NAME: schema-registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka:19092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
    ports: ["127.0.0.1:8085:8081"]
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8081"]
      interval: 5s
      start_period: 90s

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    secrets: [{source: token, mode: 0444}]
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 10s
      start_period: 30s

  grafana:
    image: grafana/grafana:12.2.0
    restart: unless-stopped
    depends_on:
      prometheus: {condition: service_healthy}
    secrets: [{source: token, mode: 0444}]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/token
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/pipeline.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 10s
      start_period: 60s

secrets:
  token:
    environment: DATELINE_TOKEN

volumes:
  grafana:
  ingest:
  kafka:
  network:
  prometheus:
