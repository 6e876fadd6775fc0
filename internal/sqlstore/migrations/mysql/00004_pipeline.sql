-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS stage_reports (
    run           VARBINARY(64) PRIMARY KEY,
    spool         VARBINARY(64) NOT NULL,
    name          TEXT NOT NULL,
    role          VARCHAR(32) NOT NULL,
    ships         TINYINT NOT NULL,
    stopped       TINYINT NOT NULL,
    started_at    BIGINT NOT NULL,
    reported_at   BIGINT NOT NULL,
    through       BIGINT NOT NULL,
    backlog_bytes BIGINT NOT NULL,
    lag_clicks    BIGINT NOT NULL,
    dropped       BIGINT NOT NULL,
    set_aside     BIGINT NOT NULL
) CHARSET utf8mb4;
