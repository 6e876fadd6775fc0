-- +goose Up
-- A workspace's reporting currency. rates is a JSON object of the rates that were typed.
CREATE TABLE currencies (
    workspace_id INTEGER PRIMARY KEY,
    currency     TEXT NOT NULL,
    rates        TEXT,
    source       TEXT NOT NULL
);
