-- totp_step is the half minute of the last code that was used, and code_turns_at the time at which all tries at a code are back.
-- Until rescued_until, a user's password works even if passwords are off.

-- +goose Up
ALTER TABLE users ADD COLUMN totp_secret TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN totp_pending TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN totp_step INTEGER NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN code_turns_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN rescued_until INTEGER NOT NULL DEFAULT 0;

ALTER TABLE sessions ADD COLUMN used_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN method TEXT NOT NULL DEFAULT 'password';
ALTER TABLE sessions ADD COLUMN ip TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN agent TEXT NOT NULL DEFAULT '';

ALTER TABLE api_keys ADD COLUMN expires_at INTEGER NOT NULL DEFAULT 0;

ALTER TABLE workspaces ADD COLUMN require_two_factor INTEGER NOT NULL DEFAULT 0;

CREATE TABLE recovery_codes (
    user_id   INTEGER NOT NULL,
    code_hash BLOB NOT NULL,
    PRIMARY KEY (user_id, code_hash)
);

-- Secrets that are good once: reset links, and sign-ins through the provider that are under way.
CREATE TABLE tickets (
    token_hash BLOB PRIMARY KEY,
    kind       TEXT NOT NULL,
    user_id    INTEGER NOT NULL,
    -- The admin who made a reset link, or 0.
    maker_id   INTEGER NOT NULL,
    data       TEXT NOT NULL,
    expires_at INTEGER NOT NULL
);
CREATE INDEX tickets_expiry ON tickets (expires_at);

CREATE TABLE identities (
    user_id  INTEGER PRIMARY KEY,
    issuer   TEXT NOT NULL,
    subject  TEXT NOT NULL,
    email    TEXT NOT NULL,
    verified INTEGER NOT NULL,
    UNIQUE (issuer, subject)
);

CREATE TABLE mail_domains (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    domain       TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    role         INTEGER NOT NULL,
    UNIQUE (domain, workspace_id)
);

-- Those who left a workspace or were removed, and whom no mail domain lets back in.
CREATE TABLE former_members (
    user_id      INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    PRIMARY KEY (user_id, workspace_id)
);
