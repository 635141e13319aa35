# Copy env.example to .env and fill it in. Then `docker compose up -d`, with `--profile gpu` for a GPU worker too.
name: stegoweb

x-product: &product
  build: { context: .., dockerfile: docker/Dockerfile, target: cpu }
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    STEGOWEB_URL: ${STEGOWEB_URL:?Set STEGOWEB_URL in .env}
    STEGOWEB_SECRET_KEY: ${STEGOWEB_SECRET_KEY:?Set STEGOWEB_SECRET_KEY in .env}
    # These override env_file, so each takes the value from .env if there is one.
    DATABASE_URL: ${DATABASE_URL:-postgres://stegoweb:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/stegoweb}
    REDIS_URL: ${REDIS_URL:-redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis/0}
    PORT: ${PORT:-8000}
    # The port is published on the host's loopback only, so a request from Docker's own networks is the proxy's.
    STEGOWEB_PROXIES: ${STEGOWEB_PROXIES:-172.16.0.0/12,192.168.0.0/16}
  volumes: ["data:/data"]

x-worker: &worker
  <<: *product
  # The web process migrates the database.
  depends_on:
    web: { condition: service_healthy }
  # A job that is still running after this is taken up by another worker.
  stop_grace_period: 1m
  healthcheck:
    test: [CMD, stegoweb, check_worker]
    interval: 30s
    timeout: 20s
    start_period: 5m

services:
  web:
    <<: *product
    ports: ["127.0.0.1:${PORT:-8000}:${PORT:-8000}"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker:
    <<: *worker
    command: [celery, -A, stegoweb, worker, -Q, "cpu,gpu"]

  trainer:
    <<: *worker
    command: [celery, -A, stegoweb, worker, -Q, training]

  # CUDA 13 needs NVIDIA's driver 580 or later on the host.
  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build: { context: .., dockerfile: docker/Dockerfile, target: cuda, args: { TORCH: cu130 } }
    command: [celery, -A, stegoweb, worker, -Q, gpu]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  # It holds only signals that jobs wait, which are sent again if it loses them. So it saves nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 10s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: stegoweb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, stegoweb]
      interval: 10s

volumes:
  data:
  database:
