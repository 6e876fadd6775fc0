-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS jobs (
    name         VARBINARY(64) PRIMARY KEY,
    ran_at       BIGINT NOT NULL,
    took_ms      BIGINT NOT NULL,
    succeeded_at BIGINT NOT NULL,
    failed_at    BIGINT NOT NULL,
    failure      TEXT NOT NULL
) CHARSET utf8mb4;
