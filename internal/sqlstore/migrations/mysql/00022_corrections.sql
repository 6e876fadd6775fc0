-- +goose NO TRANSACTION
-- +goose Up
-- A correction changes rows that an export may already have sent. They are numbered in the order of their commits.
INSERT IGNORE INTO counters (name, value) VALUES ('corrections', 0);

-- The last correction that gave a link another slug or domain.
CREATE TABLE IF NOT EXISTS link_moves (
    link_id    BIGINT NOT NULL PRIMARY KEY,
    correction BIGINT NOT NULL,
    INDEX link_moves_correction (correction)
) CHARSET utf8mb4;

-- The last correction that deleted a conversion or erased its customer, or 0.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'conversions' AND column_name = 'correction'),
    'DO 0',
    'ALTER TABLE conversions ADD COLUMN correction BIGINT NOT NULL DEFAULT 0, ADD INDEX conversions_correction (workspace_id, correction, id)'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
