-- +goose Up
-- Named views of the statistics. definition is JSON.
CREATE TABLE saved_views (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    definition   TEXT NOT NULL,
    created_by   TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    updated_at   INTEGER NOT NULL
);
CREATE INDEX saved_views_workspace ON saved_views (workspace_id);

-- Notes on the chart. day is a date such as 2025-03-30, and link_id is 0 for the whole workspace.
CREATE TABLE notes (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    link_id      INTEGER NOT NULL,
    day          TEXT NOT NULL,
    body         TEXT NOT NULL,
    created_by   TEXT NOT NULL,
    created_at   INTEGER NOT NULL
);
CREATE INDEX notes_day ON notes (workspace_id, day);
CREATE INDEX notes_link ON notes (link_id);
