version: "2"
run:
  build-tags: [cluster, tools, release]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nilnil, nolintlint, revive, rowserrcheck, unconvert, usestdlibvars]
  settings:
    depguard:
      rules:
        offered-packages-stand-alone:
          files: ["**/pkg/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/internal, desc: what is offered for import depends on nothing else of ours }
        packages-import-no-service:
          files: ["**/pkg/**", "${base-path}/internal/**", "!${base-path}/internal/app/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/api, desc: imports run from cmd to app to the services to the rest }
            - { pkg: github.com/hoptrail/hoptrail/collector, desc: imports run from cmd to app to the services to the rest }
            - { pkg: github.com/hoptrail/hoptrail/dashboard, desc: imports run from cmd to app to the services to the rest }
            - { pkg: github.com/hoptrail/hoptrail/redirector, desc: imports run from cmd to app to the services to the rest }
        only-cmd-imports-app:
          files: ["!**/cmd/hoptrail/**", "!**/internal/app/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/internal/app, desc: imports run from cmd to app to the services to the rest }
        cmd-goes-through-app:
          files: ["**/cmd/hoptrail/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/api, desc: app runs the services }
            - { pkg: github.com/hoptrail/hoptrail/collector, desc: app runs the services }
            - { pkg: github.com/hoptrail/hoptrail/redirector, desc: app runs the services }
        clicks-know-only-ids:
          files: ["**/internal/clickstore/**", "**/internal/enrich/**", "**/internal/ingest/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/internal/account, desc: a click holds only ids }
            - { pkg: github.com/hoptrail/hoptrail/internal/link, desc: a click holds only ids }
            - { pkg: github.com/hoptrail/hoptrail/internal/stats, desc: the report service is above the store }
        api-alone:
          files: ["**/api/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/collector, desc: services never import each other }
            - { pkg: github.com/hoptrail/hoptrail/redirector, desc: services never import each other }
        collector-alone:
          files: ["**/collector/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/api, desc: services never import each other }
            - { pkg: github.com/hoptrail/hoptrail/redirector, desc: services never import each other }
        redirector-lean:
          files: ["**/redirector/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/api, desc: services never import each other }
            - { pkg: github.com/hoptrail/hoptrail/collector, desc: services never import each other }
            - { pkg: github.com/gin-gonic, desc: the redirector stays lean }
        only-app-picks-adapters:
          files:
            - "!$test"
            - "!**/internal/app/**"
            - "!**/e2e/**"
            - "!**/internal/{clickstore/clickhouse,clickstore/duckdb,ingest/kafka,ingest/spool,redis,sqlstore}/**"
          deny:
            - { pkg: github.com/hoptrail/hoptrail/internal/clickstore/clickhouse, desc: only app picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/clickstore/duckdb, desc: only app picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/ingest/kafka, desc: only app picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/redis, desc: only app picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/ingest/spool, desc: only app picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/sqlstore, desc: only app picks adapters }
            - { pkg: github.com/ClickHouse, desc: only an adapter imports its driver }
            - { pkg: github.com/duckdb, desc: only an adapter imports its driver }
            - { pkg: github.com/redis, desc: only an adapter imports its driver }
            - { pkg: github.com/segmentio/kafka-go, desc: only an adapter imports its driver }
            - { pkg: gorm.io, desc: only an adapter imports its driver }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
