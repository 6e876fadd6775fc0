-- +goose Up
-- Each customer, with the click of their first conversion.
CREATE TABLE customers (
    workspace_id INTEGER NOT NULL,
    id           TEXT NOT NULL,
    link_id      INTEGER NOT NULL,
    click_id     INTEGER NOT NULL,
    clicked_at   INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, id)
) WITHOUT ROWID;
CREATE INDEX customers_link ON customers (link_id);
CREATE INDEX customers_age ON customers (clicked_at);

ALTER TABLE conversions ADD COLUMN customer_id TEXT NOT NULL DEFAULT '';
ALTER TABLE conversions ADD COLUMN deleted_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX conversions_customer ON conversions (workspace_id, customer_id);
