-- +goose NO TRANSACTION
-- +goose Up
-- Set while a check may be finding again what the install that was backed up has told of.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'link_checks' AND column_name = 'missed'),
    'DO 0',
    'ALTER TABLE link_checks ADD COLUMN missed BOOL NOT NULL DEFAULT 0');
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
