# A whole cluster on one host. docs/guides/cluster.md explains it.
#
#   deploy/make-secrets.sh
#   printf 'SHORT_DOMAIN=go.example.com\nDASHBOARD_DOMAIN=links.example.com\n' > .env
#   docker compose up --detach --build
#   docker compose logs api    # prints the set-up link
#
# Nothing has depends_on: each process waits for the servers that it needs.
name: hoptrail

x-service: &service
  restart: unless-stopped
  logging:
    driver: local
    options: {max-size: 10m, max-file: "3"}

x-health: &health
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 2m

x-settings: &settings
  HOPTRAIL_DATA: /data
  HOPTRAIL_ADMIN_LISTEN: 0.0.0.0:8081
  HOPTRAIL_BASE_URL: https://${SHORT_DOMAIN:?set SHORT_DOMAIN in .env, such as go.example.com}
  # Only containers can reach these processes, and Caddy replaces a visitor's own forwarding headers.
  HOPTRAIL_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7
  HOPTRAIL_MYSQL_FILE: /run/secrets/mysql_url

x-hoptrail: &hoptrail
  <<: *service
  build: {context: ., dockerfile: deploy/Dockerfile, target: cluster}
  read_only: true
  # Without an owner, a tmpfs belongs to root and may be closed to the image's user.
  tmpfs: ["/tmp:uid=65532,gid=65532,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  networks: [front, back]
  healthcheck:
    <<: *health
    test: [CMD, hoptrail, health]

x-redirector: &redirector
  <<: *hoptrail
  command: [redirector]
  environment:
    <<: *settings
    HOPTRAIL_LISTEN: 0.0.0.0:8080
    HOPTRAIL_KAFKA: kafka:9092
    HOPTRAIL_REDIS_FILE: /run/secrets/redis_url
  secrets: [mysql_url, redis_url]

services:
  caddy:
    <<: *service
    image: caddy:2.11.2-alpine
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      DASHBOARD_DOMAIN: ${DASHBOARD_DOMAIN:?set DASHBOARD_DOMAIN in .env, such as links.example.com}
      REDIRECTORS: redirector-1:8080 redirector-2:8080
      APIS: api:8081
      CADDY_OPTIONS: ${CADDY_OPTIONS:-}
    ports: ["80:80", "443:443", "443:443/udp"]
    networks: [front]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8079/.health"]

  # Each redirector has a spool of its own, which must outlive its container.
  redirector-1:
    <<: *redirector
    hostname: redirector-1
    volumes: ["spool-1:/data", "geoip:/data/geoip"]

  redirector-2:
    <<: *redirector
    hostname: redirector-2
    volumes: ["spool-2:/data", "geoip:/data/geoip"]

  collector:
    <<: *hoptrail
    command: [collector]
    environment:
      <<: *settings
      HOPTRAIL_KAFKA: kafka:9092
      HOPTRAIL_CLICKHOUSE_FILE: /run/secrets/clickhouse_url
    secrets: [mysql_url, clickhouse_url]
    networks: [back]
    volumes: ["collector:/data", "geoip:/data/geoip"]

  api:
    <<: *hoptrail
    command: [api]
    environment:
      <<: *settings
      # A large import is too much for /tmp, which is memory.
      TMPDIR: /data
      HOPTRAIL_ADMIN_URL: https://${DASHBOARD_DOMAIN}
      HOPTRAIL_CLICKHOUSE_FILE: /run/secrets/clickhouse_url
      HOPTRAIL_REDIS_FILE: /run/secrets/redis_url
    secrets: [mysql_url, clickhouse_url, redis_url]
    volumes: ["api:/data", "geoip:/data/geoip"]

  mysql:
    <<: *service
    image: mysql:8.4.6
    command: [mysqld, --innodb-buffer-pool-size=512M, --binlog-expire-logs-seconds=86400]
    environment:
      MYSQL_DATABASE: hoptrail
      MYSQL_USER: hoptrail
      MYSQL_PASSWORD_FILE: /run/secrets/mysql_password
      MYSQL_ROOT_PASSWORD_FILE: /run/secrets/mysql_root_password
    secrets: [mysql_password, mysql_root_password]
    networks: [back]
    volumes: ["mysql:/var/lib/mysql"]
    stop_grace_period: 1m
    healthcheck:
      <<: *health
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]

  clickhouse:
    <<: *service
    image: clickhouse/clickhouse-server:26.7
    environment:
      CLICKHOUSE_USER: hoptrail
      CLICKHOUSE_PASSWORD_FILE: /run/secrets/clickhouse_password
    secrets: [clickhouse_password]
    networks: [back]
    volumes: ["./deploy/clickhouse.xml:/etc/clickhouse-server/config.d/hoptrail.xml:ro", "clickhouse:/var/lib/clickhouse"]
    ulimits:
      nofile: 262144
    stop_grace_period: 1m
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8123/ping"]

  kafka:
    <<: *service
    image: apache/kafka:4.1.1
    environment:
      KAFKA_HEAP_OPTS: -Xms256m -Xmx768m
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # One broker has no replica to fall back on after a power cut, so it syncs each write before it answers.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    networks: [back]
    volumes: ["kafka:/var/lib/kafka/data"]
    stop_grace_period: 1m
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/9092"]

  # Redis is only a cache, so it keeps nothing on disk.
  redis:
    <<: *service
    image: redis:8.8.0-alpine
    command: [redis-server, /run/secrets/redis_config, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    secrets: [redis_config]
    networks: [back]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli ping 2>&1 | grep -q NOAUTH"]

networks:
  front:
    # On a network without IPv6, Docker relays each IPv6 visitor, and all of them arrive from the gateway's address.
    # This needs Docker Engine 27 or later. On a host with no IPv6, set IPV6=false in .env.
    enable_ipv6: ${IPV6:-true}
  back:
    internal: true

volumes: {caddy: {}, spool-1: {}, spool-2: {}, collector: {}, api: {}, geoip: {}, mysql: {}, clickhouse: {}, kafka: {}}

secrets:
  mysql_url: {file: secrets/mysql_url}
  mysql_password: {file: secrets/mysql_password}
  mysql_root_password: {file: secrets/mysql_root_password}
  clickhouse_url: {file: secrets/clickhouse_url}
  clickhouse_password: {file: secrets/clickhouse_password}
  redis_url: {file: secrets/redis_url}
  redis_config: {file: secrets/redis_config}
