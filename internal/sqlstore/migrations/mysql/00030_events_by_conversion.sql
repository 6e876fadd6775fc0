-- +goose NO TRANSACTION
-- +goose Up
-- Finds the shops' events of a conversion that is deleted.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE() AND table_name = 'shop_events' AND index_name = 'shop_events_conversion'),
    'DO 0',
    'ALTER TABLE shop_events ADD INDEX shop_events_conversion (workspace_id, conversion_id)');
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
