# Build from the top of the checkout:
#
#   docker build --file deploy/Dockerfile --tag hoptrail .                     # everything, for "serve"
#   docker build --file deploy/Dockerfile --tag hoptrail --target cluster .    # static, with no embedded stores

FROM golang:1.26.8-bookworm AS source
WORKDIR /src
ENV GOWORK=off
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# A new volume takes its owner from the image's folder, and a tmpfs its mode.
RUN mkdir -p /empty/data/geoip && mkdir -m 1777 /empty/tmp

FROM source AS static-build
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /hoptrail ./cmd/hoptrail

FROM source AS full-build
RUN go build -trimpath -ldflags="-s -w" -o /hoptrail ./cmd/hoptrail

FROM scratch AS cluster
COPY --from=source /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=source --chown=65532:65532 /empty/ /
COPY --from=static-build /hoptrail /usr/local/bin/hoptrail
USER 65532:65532
ENV PATH=/usr/local/bin HOPTRAIL_DATA=/data HOPTRAIL_LISTEN=0.0.0.0:8080 HOPTRAIL_ADMIN_LISTEN=0.0.0.0:8081
EXPOSE 8080 8081
HEALTHCHECK --interval=10s --start-period=2m CMD ["hoptrail", "health"]
ENTRYPOINT ["hoptrail"]

# DuckDB needs the C and C++ libraries.
FROM debian:12.12-slim
COPY --from=source /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=source --chown=65532:65532 /empty/data /data
COPY --from=full-build /hoptrail /usr/local/bin/hoptrail
USER 65532:65532
ENV HOPTRAIL_DATA=/data HOPTRAIL_LISTEN=0.0.0.0:8080 HOPTRAIL_ADMIN_LISTEN=0.0.0.0:8081
VOLUME /data
EXPOSE 8080 8081
HEALTHCHECK --interval=10s --start-period=2m CMD ["hoptrail", "health"]
ENTRYPOINT ["hoptrail"]
CMD ["serve"]
