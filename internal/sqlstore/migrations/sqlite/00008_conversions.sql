-- +goose Up
-- The ledger of conversions. id and click_id hold the bits of unsigned numbers.
CREATE TABLE conversions (
    workspace_id INTEGER NOT NULL,
    id           INTEGER NOT NULL,
    link_id      INTEGER NOT NULL,
    click_id     INTEGER NOT NULL,
    clicked_at   INTEGER NOT NULL,
    converted_at INTEGER NOT NULL,
    name         TEXT NOT NULL,
    external_id  TEXT NOT NULL,
    amount       INTEGER NOT NULL,
    currency     TEXT NOT NULL,
    copied       INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, id)
) WITHOUT ROWID;
CREATE INDEX conversions_link ON conversions (link_id);
CREATE INDEX conversions_age ON conversions (clicked_at);
CREATE INDEX conversions_copied ON conversions (copied, workspace_id, id);
