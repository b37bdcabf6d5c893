# One server, with its shares on a volume. See docs/deployment.md.
#
#   docker compose up -d
#   MLIRPLAY_PUBLISH=80 MLIRPLAY_ALLOW_HOST=play.example.org docker compose up -d

name: mlirplay

services:
  mlirplay:
    image: mlirplay
    build:
      context: .
      dockerfile: Containerfile
    pull_policy: build
    ports:
      # Only this machine can reach it, unless you say otherwise.
      - "${MLIRPLAY_PUBLISH:-127.0.0.1:8080}:8080"
    environment:
      - MLIRPLAY_ALLOW_HOST
      - MLIRPLAY_ALLOW_ORIGIN
      - MLIRPLAY_TRUSTED_PROXY
    volumes:
      - shares:/var/lib/mlirplay
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    mem_limit: ${MLIRPLAY_MEMORY:-4g}
    # Longer than --drain-timeout.
    stop_grace_period: 35s
    restart: unless-stopped

volumes:
  shares:
