# Hoptrail on one machine, in one container, with HTTPS. From the top of the checkout:
#
#   printf 'SHORT_DOMAIN=go.example.com\nDASHBOARD_DOMAIN=links.example.com\n' > deploy/.env
#   docker compose --file deploy/compose.yml up --detach --build
#   docker compose --file deploy/compose.yml logs    # prints the set-up link
name: hoptrail-single

services:
  hoptrail:
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [serve]
    environment:
      HOPTRAIL_SHORT_DOMAIN: ${SHORT_DOMAIN:?set SHORT_DOMAIN in deploy/.env, such as go.example.com}
      HOPTRAIL_ADMIN_DOMAIN: ${DASHBOARD_DOMAIN:?set DASHBOARD_DOMAIN in deploy/.env, such as links.example.com}
      # The image's user may not open ports below 1024.
      HOPTRAIL_LISTEN: ":8080"
      HOPTRAIL_HTTPS_LISTEN: ":8443"
      HOPTRAIL_BACKUP_DIR: /data/backups
    ports: ["80:8080", "443:8443"]
    volumes: ["data:/data"]
    read_only: true
    tmpfs: ["/tmp:uid=65532,gid=65532,mode=1777"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 30s
    logging:
      driver: local
      options: {max-size: 10m, max-file: "3"}

networks:
  # Without IPv6 here, Docker passes such visitors on from its own address. Set IPV6=false if the host has none.
  default: {enable_ipv6: "${IPV6:-true}"}

volumes: {data: {}}
