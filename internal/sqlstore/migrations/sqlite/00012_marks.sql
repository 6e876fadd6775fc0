-- +goose Up
-- Members' marks of clicks as bots or as people. selection is the view as it was asked for, and resolved the same in the
-- click store's terms, until the mark is applied. Both are JSON.
CREATE TABLE marks (
    id           INTEGER NOT NULL PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    marked_as    TEXT NOT NULL,
    selection    TEXT NOT NULL,
    resolved     TEXT,
    changed      INTEGER NOT NULL,
    state        TEXT NOT NULL,
    created_by   TEXT NOT NULL,
    created_at   INTEGER NOT NULL
);
CREATE INDEX marks_workspace ON marks (workspace_id, created_at);
CREATE INDEX marks_state ON marks (state);
