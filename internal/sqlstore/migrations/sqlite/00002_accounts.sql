-- Roles are 1 viewer, 2 editor, 3 owner. A token_hash is the SHA-256 of a secret that is stored nowhere.

-- +goose Up
CREATE TABLE users (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    email         TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    admin         INTEGER NOT NULL,
    created_at    INTEGER NOT NULL,
    signed_in_at  INTEGER NOT NULL
);

CREATE TABLE members (
    workspace_id INTEGER NOT NULL,
    user_id      INTEGER NOT NULL,
    role         INTEGER NOT NULL,
    joined_at    INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, user_id)
);
CREATE INDEX members_user ON members (user_id);

CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    user_id    INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
);
CREATE INDEX sessions_user ON sessions (user_id);

CREATE TABLE api_keys (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    token_hash   BLOB NOT NULL UNIQUE,
    hint         TEXT NOT NULL,
    name         TEXT NOT NULL,
    role         INTEGER NOT NULL,
    admin        INTEGER NOT NULL,
    rate_limit   INTEGER NOT NULL,
    created_at   INTEGER NOT NULL,
    used_at      INTEGER NOT NULL
);
CREATE INDEX api_keys_workspace ON api_keys (workspace_id);

CREATE TABLE invitations (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    token_hash   BLOB NOT NULL UNIQUE,
    note         TEXT NOT NULL,
    role         INTEGER NOT NULL,
    -- The user who made it, or 0 for a key.
    inviter_id   INTEGER NOT NULL,
    created_at   INTEGER NOT NULL,
    expires_at   INTEGER NOT NULL
);
CREATE INDEX invitations_workspace ON invitations (workspace_id);

CREATE TABLE reports (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    -- Kept as it is, so that the report's address can be copied again.
    token        TEXT NOT NULL UNIQUE,
    name         TEXT NOT NULL,
    link_id      INTEGER NOT NULL,
    tag          TEXT NOT NULL,
    created_at   INTEGER NOT NULL
);
CREATE INDEX reports_workspace ON reports (workspace_id);
