-- The part of a day's stamp that came from writes of conversions alone. The rest is the stamp of its clicks.
ALTER TABLE writes ADD COLUMN IF NOT EXISTS conversion_stamp SimpleAggregateFunction(sum, Int64) DEFAULT 0;

-- A build now holds one kind of content for one scope, and is valid at the stamp in valid_at. The column "stamp" stays 0,
-- so a process of an earlier release takes no such build for one of its own. Earlier builds have version 0, and are replaced.
ALTER TABLE builds ADD COLUMN IF NOT EXISTS scope Int64 DEFAULT 0;
ALTER TABLE builds ADD COLUMN IF NOT EXISTS content LowCardinality(String) DEFAULT '';
ALTER TABLE builds ADD COLUMN IF NOT EXISTS version Int64 DEFAULT 0;
ALTER TABLE builds ADD COLUMN IF NOT EXISTS valid_at Int64 DEFAULT 0;

-- A conversion's name, and whether it is the first of that name on its click.
ALTER TABLE credits ADD COLUMN IF NOT EXISTS name LowCardinality(String) DEFAULT '';
ALTER TABLE credits ADD COLUMN IF NOT EXISTS is_first_of_name Int64 DEFAULT 0;

-- Each row is one use of a scope, from first_day on. The definition is JSON.
CREATE TABLE IF NOT EXISTS scopes (
    workspace  Int64,
    scope      Int64,
    first_day  Int64,
    used_at    Int64,
    definition String CODEC(ZSTD)
)
ENGINE = MergeTree
ORDER BY (workspace, scope);

-- The rollups of scopes have tables of their own, so that a view with no filter reads none of their rows.
CREATE TABLE IF NOT EXISTS scoped_slots (
    workspace  Int64,
    scope      Int64,
    build      Int64,
    day        Int64,
    traffic    LowCardinality(String),
    time       Int64 CODEC(Delta, LZ4),
    clicks     Int64 CODEC(T64, LZ4),
    arrivals   Int64 CODEC(T64, LZ4),
    departures Int64 CODEC(T64, LZ4)
)
ENGINE = MergeTree
ORDER BY (workspace, scope, traffic, day, time)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS scoped_rollups (
    workspace      Int64,
    scope          Int64,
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
ORDER BY (workspace, scope, dimension, day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS scoped_earnings (
    workspace   Int64,
    scope       Int64,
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
ORDER BY (workspace, scope, dimension, day)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
