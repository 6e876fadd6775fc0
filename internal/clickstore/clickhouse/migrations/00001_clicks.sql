-- Times are Unix milliseconds and days count from 1970-01-01, so that no zone setting can shift them.
-- Several processes may run a migration at once, so each statement must be safe to repeat.

-- The key holds only what the redirector fixed. The version falls with time, so the first enrichment wins.
-- Merging whole rows takes about half the processor time of merging these columns one by one.
CREATE TABLE IF NOT EXISTS clicks (
    workspace    Int64 CODEC(ZSTD),
    day          Int64 CODEC(ZSTD),
    link         Int64 CODEC(Delta, ZSTD),
    time         Int64 CODEC(Delta, ZSTD),
    id           UInt64 CODEC(ZSTD),
    domain       Int64 CODEC(T64, ZSTD),
    visitor      UInt64 CODEC(ZSTD),
    imported     Bool CODEC(ZSTD),
    version      Int64 DEFAULT -toUnixTimestamp64Milli(now64(3)) CODEC(Delta, ZSTD),
    destination  LowCardinality(String) CODEC(ZSTD),
    rule         LowCardinality(String) CODEC(ZSTD),
    variant      LowCardinality(String) CODEC(ZSTD),
    trigger      LowCardinality(String) CODEC(ZSTD),
    country      LowCardinality(String) CODEC(ZSTD),
    region       LowCardinality(String) CODEC(ZSTD),
    city         LowCardinality(String) CODEC(ZSTD),
    network      LowCardinality(String) CODEC(ZSTD),
    language     LowCardinality(String) CODEC(ZSTD),
    device       LowCardinality(String) CODEC(ZSTD),
    os           LowCardinality(String) CODEC(ZSTD),
    browser      LowCardinality(String) CODEC(ZSTD),
    app          LowCardinality(String) CODEC(ZSTD),
    referrer     LowCardinality(String) CODEC(ZSTD),
    channel      LowCardinality(String) CODEC(ZSTD),
    utm_source   LowCardinality(String) CODEC(ZSTD),
    utm_medium   LowCardinality(String) CODEC(ZSTD),
    utm_campaign LowCardinality(String) CODEC(ZSTD),
    utm_term     LowCardinality(String) CODEC(ZSTD),
    utm_content  LowCardinality(String) CODEC(ZSTD),
    bot          LowCardinality(String) CODEC(ZSTD),
    bot_reason   LowCardinality(String) CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(version)
PARTITION BY intDiv(day, 32)
PRIMARY KEY (workspace, day, link, time)
ORDER BY (workspace, day, link, time, id)
SETTINGS index_granularity = 4096, enable_vertical_merge_algorithm = 0, fsync_after_insert = 1, fsync_part_directory = 1;

-- The day, link and time are those of the click.
CREATE TABLE IF NOT EXISTS conversions (
    workspace    Int64 CODEC(ZSTD),
    id           UInt64,
    day          Int64 CODEC(T64, ZSTD),
    link         Int64 CODEC(T64, ZSTD),
    time         Int64 CODEC(T64, ZSTD),
    click        UInt64,
    converted_at Int64 CODEC(T64, ZSTD),
    name         LowCardinality(String),
    external_id  String CODEC(ZSTD),
    amount       Int64 CODEC(ZSTD),
    currency     LowCardinality(String),
    version      Int64 DEFAULT -toUnixTimestamp64Milli(now64(3)) CODEC(T64, ZSTD)
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (workspace, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- A day's stamp is begun + finished.
CREATE TABLE IF NOT EXISTS writes (
    workspace   Int64,
    day         Int64,
    begun       SimpleAggregateFunction(sum, Int64),
    finished    SimpleAggregateFunction(sum, Int64),
    conversions SimpleAggregateFunction(sum, Int64),
    written_at  SimpleAggregateFunction(max, Int64) DEFAULT toUnixTimestamp64Milli(now64(3))
)
ENGINE = AggregatingMergeTree
ORDER BY (workspace, day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 60;

CREATE TABLE IF NOT EXISTS builds (
    workspace Int64,
    day       Int64,
    build     Int64,
    stamp     Int64
)
ENGINE = MergeTree
ORDER BY (workspace, day);

CREATE TABLE IF NOT EXISTS slots (
    workspace  Int64,
    build      Int64,
    day        Int64,
    traffic    LowCardinality(String),
    time       Int64 CODEC(Delta, LZ4),
    clicks     Int64 CODEC(T64, LZ4),
    arrivals   Int64 CODEC(T64, LZ4),
    departures Int64 CODEC(T64, LZ4)
)
ENGINE = MergeTree
ORDER BY (workspace, traffic, day, time)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS rollups (
    workspace      Int64,
    build          Int64,
    day            Int64,
    dimension      LowCardinality(String),
    value          LowCardinality(String) CODEC(ZSTD),
    number         Int64 CODEC(T64, LZ4),
    human_clicks   Int64 CODEC(T64, LZ4),
    bot_clicks     Int64 CODEC(T64, LZ4),
    human_visitors Int64 CODEC(T64, LZ4),
    bot_visitors   Int64 CODEC(T64, LZ4),
    all_visitors   Int64 CODEC(T64, LZ4)
)
ENGINE = MergeTree
ORDER BY (workspace, dimension, day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS credits (
    workspace    Int64,
    day          Int64,
    build        Int64,
    link         Int64 CODEC(Delta, LZ4),
    time         Int64 CODEC(Delta, LZ4),
    domain       Int64 CODEC(T64, LZ4),
    currency     LowCardinality(String),
    amount       Int64,
    is_first     Int64 CODEC(T64, LZ4),
    destination  LowCardinality(String) CODEC(ZSTD),
    rule         LowCardinality(String) CODEC(ZSTD),
    variant      LowCardinality(String) CODEC(ZSTD),
    trigger      LowCardinality(String) CODEC(ZSTD),
    country      LowCardinality(String) CODEC(ZSTD),
    region       LowCardinality(String) CODEC(ZSTD),
    city         LowCardinality(String) CODEC(ZSTD),
    network      LowCardinality(String) CODEC(ZSTD),
    language     LowCardinality(String) CODEC(ZSTD),
    device       LowCardinality(String) CODEC(ZSTD),
    os           LowCardinality(String) CODEC(ZSTD),
    browser      LowCardinality(String) CODEC(ZSTD),
    app          LowCardinality(String) CODEC(ZSTD),
    referrer     LowCardinality(String) CODEC(ZSTD),
    channel      LowCardinality(String) CODEC(ZSTD),
    utm_source   LowCardinality(String) CODEC(ZSTD),
    utm_medium   LowCardinality(String) CODEC(ZSTD),
    utm_campaign LowCardinality(String) CODEC(ZSTD),
    utm_term     LowCardinality(String) CODEC(ZSTD),
    utm_content  LowCardinality(String) CODEC(ZSTD),
    bot          LowCardinality(String) CODEC(ZSTD),
    bot_reason   LowCardinality(String) CODEC(ZSTD)
)
ENGINE = MergeTree
ORDER BY (workspace, day, link, time)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS earnings (
    workspace   Int64,
    build       Int64,
    day         Int64,
    dimension   LowCardinality(String),
    value       LowCardinality(String) CODEC(ZSTD),
    number      Int64 CODEC(T64, LZ4),
    is_bot      Int64 CODEC(T64, LZ4),
    currency    LowCardinality(String),
    conversions Int64 CODEC(T64, LZ4),
    converted   Int64 CODEC(T64, LZ4),
    revenue     Int64 CODEC(T64, LZ4)
)
ENGINE = MergeTree
ORDER BY (workspace, dimension, day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
