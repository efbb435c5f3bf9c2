name: deepread

x-deepread: &deepread
  build:
    context: .
    dockerfile: infra/Dockerfile
  init: true
  restart: unless-stopped
  # Longer than DEEPREAD_DRAIN_SECONDS.
  stop_grace_period: 35s
  # The model, and any other setting.
  env_file:
    - path: .env
      required: false
  environment: &environment
    REDIS_URL: redis://redis:6379
    ELASTICSEARCH_URL: http://elasticsearch:9200
    DEEPREAD_HOME: /data
    DEEPREAD_HOST: 0.0.0.0
    DEEPREAD_PORT: "3000"
    DEEPREAD_PROBE_PORT: "3000"
  extra_hosts:
    - host.docker.internal:host-gateway
  volumes:
    - blobs:/data
  depends_on:
    redis:
      condition: service_healthy
    elasticsearch:
      condition: service_healthy
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
    interval: 15s
    timeout: 10s
    start_period: 30s

services:
  redis:
    image: redis:7.4
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.21
    restart: unless-stopped
    environment:
      discovery.type: single-node
      # Its port is not published; only the services below reach it.
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, -fsS, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]
      interval: 10s
      timeout: 10s
      start_period: 120s

  api:
    <<: *deepread
    command: [serve]
    environment:
      <<: *environment
      DEEPREAD_API_KEY: ${DEEPREAD_API_KEY:?Set DEEPREAD_API_KEY, in the environment or in .env}
    ports:
      - ${DEEPREAD_PUBLISH:-127.0.0.1:3000}:3000

  ocr-worker:
    <<: *deepread
    command: [worker, ocr]

  structure-worker:
    <<: *deepread
    command: [worker, structure]

  index-worker:
    <<: *deepread
    command: [worker, index]

  agent-worker:
    <<: *deepread
    command: [worker, agent]

volumes:
  blobs:
  redis:
  elasticsearch:
