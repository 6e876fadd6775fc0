-- Times are Unix milliseconds, with 0 for none, so that no zone setting can shift them.

-- +goose Up
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
);
INSERT INTO counters (name, value) VALUES ('codes', 0), ('links', 0), ('changes', 0), ('horizon', 0);

CREATE TABLE leases (
    name       TEXT PRIMARY KEY,
    holder     TEXT NOT NULL,
    expires_at INTEGER NOT NULL
);

CREATE TABLE workspaces (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    created_at INTEGER NOT NULL
);
INSERT INTO workspaces (id, name, created_at) VALUES (1, 'My workspace', unixepoch() * 1000);

CREATE TABLE domains (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id  INTEGER NOT NULL,
    host          TEXT NOT NULL UNIQUE,
    root_url      TEXT NOT NULL,
    not_found_url TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    -- A removed domain keeps its row, since clicks refer to it.
    removed       INTEGER NOT NULL
);
INSERT INTO domains VALUES (1, 0, '', '', '', unixepoch() * 1000, 0);

CREATE TABLE links (
    id              INTEGER PRIMARY KEY,
    workspace_id    INTEGER NOT NULL,
    domain_id       INTEGER NOT NULL,
    slug            TEXT NOT NULL,
    -- The slug without letter case if it is custom, and NULL otherwise.
    folded_slug     TEXT,
    -- Of the request that made the link. NULL once the link may not be handed out again.
    request_hash    BLOB,
    -- 0 active, 1 archived, 2 deleted.
    shelf           INTEGER NOT NULL,
    clicks          INTEGER NOT NULL,
    opening_clicks  INTEGER NOT NULL,
    used_clicks     INTEGER NOT NULL,
    max_clicks      INTEGER NOT NULL,
    archived        INTEGER NOT NULL,
    taken_down      INTEGER NOT NULL,
    sample          INTEGER NOT NULL,
    forward_query   INTEGER NOT NULL,
    pass_click_id   INTEGER NOT NULL,
    redirect_status INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    deleted_at      INTEGER NOT NULL,
    starts_at       INTEGER NOT NULL,
    expires_at      INTEGER NOT NULL,
    former_domain   TEXT,
    password_hash   TEXT NOT NULL,
    url             TEXT NOT NULL,
    expired_url     TEXT NOT NULL,
    title           TEXT NOT NULL,
    -- JSON arrays, or empty.
    tags            TEXT NOT NULL,
    rules           TEXT NOT NULL,
    variants        TEXT NOT NULL,
    search_text     TEXT NOT NULL
);
CREATE UNIQUE INDEX links_address ON links (domain_id, slug);
-- A hash that starts with 2 is dormant: its link is found by its address.
CREATE UNIQUE INDEX links_request ON links (request_hash) WHERE request_hash < x'02';
-- A slug with no capitals is found by links_address, which spares most imports an index of scattered writes.
CREATE INDEX links_folded ON links (domain_id, folded_slug) WHERE folded_slug <> slug;
CREATE INDEX links_by_age ON links (workspace_id, shelf, created_at);
CREATE INDEX links_by_clicks ON links (workspace_id, shelf, clicks);
CREATE INDEX links_former ON links (workspace_id, former_domain) WHERE former_domain IS NOT NULL;

CREATE TABLE link_tags (
    workspace_id INTEGER NOT NULL,
    tag          TEXT NOT NULL,
    link_id      INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, tag, link_id)
) WITHOUT ROWID;

CREATE TABLE link_words (
    workspace_id INTEGER NOT NULL,
    word         TEXT NOT NULL,
    link_id      INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, word, link_id)
) WITHOUT ROWID;

CREATE TABLE link_history (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    link_id INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    actor   TEXT NOT NULL,
    action  TEXT NOT NULL,
    edits   TEXT NOT NULL
);
CREATE INDEX link_history_link ON link_history (link_id);

CREATE TABLE link_changes (
    seq       INTEGER PRIMARY KEY,
    domain_id INTEGER NOT NULL,
    slug      TEXT NOT NULL,
    at        INTEGER NOT NULL
);

CREATE TABLE purged_links (
    link_id   INTEGER PRIMARY KEY,
    purged_at INTEGER NOT NULL
);
CREATE INDEX purged_links_age ON purged_links (purged_at);

CREATE TABLE blocked_hosts (
    host TEXT PRIMARY KEY
);
