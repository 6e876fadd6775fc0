-- The key sorts a day's clicks by link first. This lets a query for the last few seconds skip the parts written earlier.
ALTER TABLE clicks ADD INDEX IF NOT EXISTS by_time time TYPE minmax GRANULARITY 1;
