-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS salts (
    -- UTC days since 1970, or -1 for all days that have no salt of their own.
    day        BIGINT PRIMARY KEY,
    secret     VARBINARY(32) NOT NULL,
    expires_at BIGINT NOT NULL
);
