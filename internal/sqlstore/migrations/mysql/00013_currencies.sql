-- +goose NO TRANSACTION
-- +goose Up
-- A workspace's reporting currency. rates is a JSON object of the rates that were typed.
CREATE TABLE IF NOT EXISTS currencies (
    workspace_id BIGINT PRIMARY KEY,
    currency     VARCHAR(3) NOT NULL,
    rates        TEXT,
    source       VARCHAR(16) NOT NULL
) CHARSET utf8mb4;
