-- +goose Up
CREATE TABLE jobs (
    name         TEXT PRIMARY KEY,
    ran_at       INTEGER NOT NULL,
    took_ms      INTEGER NOT NULL,
    succeeded_at INTEGER NOT NULL,
    failed_at    INTEGER NOT NULL,
    failure      TEXT NOT NULL
);
