-- The row with the greatest turn names the install that these clicks belong to.
CREATE TABLE IF NOT EXISTS install (
    id   String,
    turn Int64
)
ENGINE = MergeTree
ORDER BY turn
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
