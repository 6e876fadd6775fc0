-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS topic_positions (
    topic        VARBINARY(200) NOT NULL,
    partition_id INT NOT NULL,
    passed       BIGINT NOT NULL,
    expired      BIGINT NOT NULL,
    PRIMARY KEY (topic, partition_id)
) CHARSET utf8mb4;

-- MySQL has no ADD COLUMN IF NOT EXISTS, and a migration that a crash cut short is run again.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'stage_reports' AND column_name = 'tally'),
    'DO 0',
    'ALTER TABLE stage_reports ADD COLUMN tally VARBINARY(255) NOT NULL DEFAULT '''', ADD COLUMN tally_dropped BIGINT NOT NULL DEFAULT 0, ADD COLUMN warnings TEXT'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
