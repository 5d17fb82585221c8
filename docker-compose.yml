# Redis, two nodes and a proxy. For automatic TLS: DOMAIN=cards.example.org docker compose up -d

x-node: &node
  build: .
  restart: unless-stopped
  read_only: true
  volumes: [backups:/backups] # one node fills it, for the whole site
  tmpfs: [/tmp] # SQLite sorts a large back-up in temporary files
  cap_drop: [ALL]
  networks: [front, back]
  depends_on:
    redis: { condition: service_healthy }
  environment:
    FOUR_COLORS_STORE: redis://redis:6379
    FOUR_COLORS_BACKUP_DIR: /backups
    FOUR_COLORS_PUBLIC_URL: ${PUBLIC_URL:-}
    FOUR_COLORS_LOG_FORMAT: json
    # The nodes publish no port, so on these networks only the proxy can reach them.
    FOUR_COLORS_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fd4c:7a1e:c0de::/64
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
    interval: 5s
    timeout: 4s
  logging: &logging
    driver: local # it rotates; the default grows without end

services:
  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    restart: unless-stopped
    networks: [back]
    volumes: [redis:/data]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      timeout: 4s
    logging: *logging

  node1: *node
  node2: *node

  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    networks: [front]
    ports: ["80:80", "443:443"]
    depends_on:
      node1: { condition: service_healthy }
      node2: { condition: service_healthy }
    environment:
      SITE: ${DOMAIN:-:80}
      NODES: node1:8000 node2:8000
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "80"]
      interval: 5s
      timeout: 4s
    logging: *logging

networks:
  front:
    # Without it, all IPv6 players arrive from the gateway, and share one address's limits.
    enable_ipv6: true
    ipam:
      config: [{ subnet: "fd4c:7a1e:c0de::/64" }]
  back:
    internal: true

volumes:
  redis:
  backups:
  certificates:
