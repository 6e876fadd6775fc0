-- +goose Up
-- The workspace 0 is the instance's own log. changes is a JSON list, and search_text the actor, target and IP in lower case.
CREATE TABLE audit_entries (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    at           INTEGER NOT NULL,
    actor_id     TEXT NOT NULL,
    actor        TEXT NOT NULL,
    ip           TEXT NOT NULL,
    agent        TEXT NOT NULL,
    action       TEXT NOT NULL,
    target       TEXT NOT NULL,
    target_id    TEXT NOT NULL,
    changes      TEXT NOT NULL,
    search_text  TEXT NOT NULL
);
CREATE INDEX audit_entries_log ON audit_entries (workspace_id, id);
CREATE INDEX audit_entries_age ON audit_entries (at, action);

-- A deleted workspace keeps its row. erase_at is when its data is next gone over, or 0.
ALTER TABLE workspaces ADD COLUMN deleted_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD COLUMN erase_at INTEGER NOT NULL DEFAULT 0;
