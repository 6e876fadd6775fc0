-- +goose NO TRANSACTION
-- +goose Up
-- When a process last said that it runs the job.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'jobs' AND column_name = 'seen_at'),
    'DO 0',
    'ALTER TABLE jobs ADD COLUMN seen_at BIGINT NOT NULL DEFAULT 0');
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
