-- When a click's verdict was last changed, or 0. The version of such a row no longer tells the time of its insert.
ALTER TABLE clicks ADD COLUMN IF NOT EXISTS revised_at Int64 CODEC(ZSTD);

-- This lets an export find the new conversions without reading the old ones.
ALTER TABLE conversions ADD INDEX IF NOT EXISTS by_version version TYPE minmax GRANULARITY 1;
