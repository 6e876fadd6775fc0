-- +goose Up
-- A correction changes rows that an export may already have sent. They are numbered in the order of their commits.
INSERT INTO counters (name, value) VALUES ('corrections', 0);

-- The last correction that gave a link another slug or domain.
CREATE TABLE link_moves (
    link_id    INTEGER PRIMARY KEY,
    correction INTEGER NOT NULL
);
CREATE INDEX link_moves_correction ON link_moves (correction);

-- The last correction that deleted a conversion or erased its customer, or 0.
ALTER TABLE conversions ADD COLUMN correction INTEGER NOT NULL DEFAULT 0;
CREATE INDEX conversions_correction ON conversions (workspace_id, correction, id);
