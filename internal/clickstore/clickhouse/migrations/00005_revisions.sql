-- What a click's verdict was changed from, and why. It is empty for a click whose verdict stands as it was stored.
ALTER TABLE clicks ADD COLUMN IF NOT EXISTS revision LowCardinality(String) CODEC(ZSTD);

-- The stamps at which a day's behaviour was judged. The greatest counts.
CREATE TABLE IF NOT EXISTS judged (
    workspace Int64,
    day       Int64,
    stamp     Int64
)
ENGINE = ReplacingMergeTree(stamp)
ORDER BY (workspace, day);
