-- +goose Up
-- Finds the shops' events of a conversion that is deleted.
CREATE INDEX shop_events_conversion ON shop_events (workspace_id, conversion_id);
