-- +goose NO TRANSACTION
-- +goose Up
-- How many of a link's used clicks are from before its limit, while those are being counted.
-- MySQL has no ADD COLUMN IF NOT EXISTS, and the statement must be safe to repeat after a crash.
SET @add_earlier = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'links' AND column_name = 'earlier_clicks'),
    'DO 0',
    'ALTER TABLE links ADD COLUMN earlier_clicks BIGINT NOT NULL DEFAULT 0');
PREPARE add_earlier FROM @add_earlier;
EXECUTE add_earlier;
DEALLOCATE PREPARE add_earlier;
