-- +goose Up
CREATE TABLE stage_reports (
    run           TEXT PRIMARY KEY,
    spool         TEXT NOT NULL,
    name          TEXT NOT NULL,
    role          TEXT NOT NULL,
    ships         INTEGER NOT NULL,
    stopped       INTEGER NOT NULL,
    started_at    INTEGER NOT NULL,
    reported_at   INTEGER NOT NULL,
    through       INTEGER NOT NULL,
    backlog_bytes INTEGER NOT NULL,
    lag_clicks    INTEGER NOT NULL,
    dropped       INTEGER NOT NULL,
    set_aside     INTEGER NOT NULL
);
