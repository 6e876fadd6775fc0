-- +goose NO TRANSACTION
-- +goose Up
-- MySQL has no ADD COLUMN IF NOT EXISTS, and a migration that a crash cut short is run again.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'workspaces' AND column_name = 'track_conversions'),
    'DO 0',
    'ALTER TABLE workspaces ADD COLUMN track_conversions BOOL NOT NULL DEFAULT FALSE'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
