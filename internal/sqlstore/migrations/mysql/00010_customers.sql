-- +goose NO TRANSACTION
-- +goose Up
-- Each customer, with the click of their first conversion.
CREATE TABLE IF NOT EXISTS customers (
    workspace_id BIGINT NOT NULL,
    id           VARBINARY(1020) NOT NULL,
    link_id      BIGINT NOT NULL,
    click_id     BIGINT NOT NULL,
    clicked_at   BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, id),
    INDEX customers_link (link_id),
    INDEX customers_age (clicked_at)
) CHARSET utf8mb4;

-- MySQL has no ADD COLUMN IF NOT EXISTS, and a migration that a crash cut short is run again.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'conversions' AND column_name = 'customer_id'),
    'DO 0',
    'ALTER TABLE conversions ADD COLUMN customer_id VARBINARY(1020) NOT NULL DEFAULT '''', ADD COLUMN deleted_at BIGINT NOT NULL DEFAULT 0, ADD INDEX conversions_customer (workspace_id, customer_id)'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
