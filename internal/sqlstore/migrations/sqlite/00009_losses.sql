-- +goose Up
CREATE TABLE topic_positions (
    topic        TEXT NOT NULL,
    partition_id INTEGER NOT NULL,
    passed       INTEGER NOT NULL,
    expired      INTEGER NOT NULL,
    PRIMARY KEY (topic, partition_id)
);

ALTER TABLE stage_reports ADD COLUMN tally TEXT NOT NULL DEFAULT '';
ALTER TABLE stage_reports ADD COLUMN tally_dropped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE stage_reports ADD COLUMN warnings TEXT;
