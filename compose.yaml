# A whole cluster on one machine, to try it. docs/cluster.md describes it.
#   SEEDS="https://example.org https://example.net" PASSWORD=letters-and-digits docker compose up --build

x-dowser: &dowser
  build: .
  init: true
  restart: unless-stopped
  environment:
    DOWSER_REDIS: redis://:${PASSWORD:?choose one of letters and digits}@redis:6379
    DOWSER_RABBITMQ: amqp://dowser:${PASSWORD}@rabbitmq:5672
    DOWSER_MYSQL: mysql://dowser:${PASSWORD}@mariadb:3306/dowser
    DOWSER_OPENSEARCH: http://opensearch:9200
  depends_on:
    redis: { condition: service_healthy }
    rabbitmq: { condition: service_healthy }
    mariadb: { condition: service_healthy }
    opensearch: { condition: service_healthy }

x-health: &health
  interval: 5s
  retries: 60

services:
  crawler:
    <<: *dowser
    command: crawl ${SEEDS:-}
    restart: on-failure:3
    deploy: { replicas: 3 }

  indexer:
    <<: *dowser
    command: index --follow
    deploy: { replicas: 2 }

  server:
    <<: *dowser
    command: serve --host 0.0.0.0
    ports: ['127.0.0.1:8080:8080']

  # The services publish no port, so only the containers above reach them.
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --appendonly yes --appendfsync always --requirepass ${PASSWORD}
    environment: { REDISCLI_AUTH: '${PASSWORD}' }
    volumes: ['redis:/data']
    healthcheck: { <<: *health, test: redis-cli ping | grep -q PONG }

  rabbitmq:
    image: rabbitmq:3.13
    restart: unless-stopped
    # Its data goes by its host name.
    hostname: rabbitmq
    environment: { RABBITMQ_DEFAULT_USER: dowser, RABBITMQ_DEFAULT_PASS: '${PASSWORD}' }
    volumes: ['rabbitmq:/var/lib/rabbitmq']
    healthcheck: { <<: *health, test: bash -c '</dev/tcp/127.0.0.1/5672' }

  mariadb:
    image: mariadb:10.11
    restart: unless-stopped
    command: --innodb-buffer-pool-size=512M
    environment:
      MARIADB_RANDOM_ROOT_PASSWORD: 'yes'
      MARIADB_DATABASE: dowser
      MARIADB_USER: dowser
      MARIADB_PASSWORD: ${PASSWORD}
    volumes: ['mariadb:/var/lib/mysql']
    healthcheck: { <<: *health, test: healthcheck.sh --connect --innodb_initialized }

  opensearch:
    image: opensearchproject/opensearch:2.19.1
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: 'true'
      DISABLE_SECURITY_PLUGIN: 'true'
      OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
    volumes: ['opensearch:/usr/share/opensearch/data']
    healthcheck: { <<: *health, test: 'curl -fs "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"' }

volumes: { redis: {}, rabbitmq: {}, mariadb: {}, opensearch: {} }
