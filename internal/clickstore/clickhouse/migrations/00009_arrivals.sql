-- A version tells when its row was inserted. This lets the job that judges behaviour find new rows without reading the day.
ALTER TABLE clicks ADD INDEX IF NOT EXISTS by_version version TYPE minmax GRANULARITY 1;
