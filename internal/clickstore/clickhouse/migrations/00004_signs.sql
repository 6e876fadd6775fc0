-- A bit for each sign that was noticed about the click. A collector of an earlier release leaves it at 0.
ALTER TABLE clicks ADD COLUMN IF NOT EXISTS signs UInt32 DEFAULT 0 CODEC(T64, ZSTD);
