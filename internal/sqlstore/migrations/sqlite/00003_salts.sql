-- +goose Up
CREATE TABLE salts (
    -- UTC days since 1970, or -1 for all days that have no salt of their own.
    day        INTEGER PRIMARY KEY,
    secret     BLOB NOT NULL,
    expires_at INTEGER NOT NULL
);
