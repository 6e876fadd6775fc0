-- +goose Up
CREATE TABLE folders (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    -- The name without letter case.
    folded_name  TEXT NOT NULL,
    limited      INTEGER NOT NULL,
    created_at   INTEGER NOT NULL
);
CREATE UNIQUE INDEX folders_name ON folders (workspace_id, folded_name);
CREATE INDEX folders_limited ON folders (workspace_id, limited);

-- An actor, like a link's created_by, is a user's id, or "key-" and an API key's id.
CREATE TABLE folder_members (
    workspace_id INTEGER NOT NULL,
    actor        TEXT NOT NULL,
    folder_id    INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, actor, folder_id)
) WITHOUT ROWID;

CREATE TABLE utm_templates (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    folded_name  TEXT NOT NULL,
    -- A JSON object.
    utm          TEXT NOT NULL
);
CREATE UNIQUE INDEX utm_templates_name ON utm_templates (workspace_id, folded_name);

-- The folder 0 is none.
ALTER TABLE links ADD COLUMN folder_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN external_id TEXT;
ALTER TABLE links ADD COLUMN created_by TEXT NOT NULL DEFAULT '';
-- A JSON object of the settings that no query looks at, or NULL.
ALTER TABLE links ADD COLUMN extras TEXT;
CREATE UNIQUE INDEX links_external ON links (workspace_id, external_id) WHERE external_id IS NOT NULL;
CREATE INDEX links_in_folder_by_age ON links (workspace_id, folder_id, shelf, created_at);
CREATE INDEX links_in_folder_by_clicks ON links (workspace_id, folder_id, shelf, clicks);
CREATE INDEX links_of_creator_by_age ON links (workspace_id, created_by, shelf, created_at);
