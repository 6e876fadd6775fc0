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
        packages-import-no-service:
          files: ["**/pkg/**"]
          deny:
            - { pkg: github.com/hoptrail/hoptrail/api, desc: "imports run from cmd to services to pkg" }
            - { pkg: github.com/hoptrail/hoptrail/collector, desc: "imports run from cmd to services to pkg" }
            - { pkg: github.com/hoptrail/hoptrail/redirector, desc: "imports run from cmd to services to pkg" }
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
        only-cmd-picks-adapters:
          files:
            - "!$test"
            - "!**/cmd/**"
            - "!**/e2e/**"
            - "!**/pkg/{clickhouse,duckdb,kafka,redis,spool,sqlstore}/**"
          deny:
            - { pkg: github.com/hoptrail/hoptrail/internal/clickstore/clickhouse, desc: only cmd picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/clickstore/duckdb, desc: only cmd picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/ingest/kafka, desc: only cmd picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/redis, desc: only cmd picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/ingest/spool, desc: only cmd picks adapters }
            - { pkg: github.com/hoptrail/hoptrail/internal/sqlstore, desc: only cmd picks adapters }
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
