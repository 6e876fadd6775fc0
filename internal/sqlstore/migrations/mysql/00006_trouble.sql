-- +goose NO TRANSACTION
-- +goose Up
-- MySQL has no ADD COLUMN IF NOT EXISTS, and a migration that a crash cut short is run again.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'stage_reports' AND column_name = 'trouble'),
    'DO 0',
    'ALTER TABLE stage_reports ADD COLUMN trouble VARCHAR(32) NOT NULL DEFAULT '''''
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
