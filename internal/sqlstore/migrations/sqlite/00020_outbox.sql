-- +goose Up
-- The URL and the secret are kept whole, since sending needs them. choice is a JSON object of what the webhook asks for.
CREATE TABLE webhooks (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id  INTEGER NOT NULL,
    name          TEXT NOT NULL,
    format        TEXT NOT NULL,
    url           TEXT NOT NULL,
    secret        TEXT NOT NULL,
    choice        TEXT NOT NULL,
    turned_off    TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    clicks_from   INTEGER NOT NULL,
    rest_until    INTEGER NOT NULL,
    delivered_at  INTEGER NOT NULL,
    failing_since INTEGER NOT NULL,
    dropped       INTEGER NOT NULL,
    dropped_at    INTEGER NOT NULL
);
CREATE INDEX webhooks_workspace ON webhooks (workspace_id);

-- The outbox, which is also the log. webhook_id is 0 for a message to an address. data is compressed JSON.
CREATE TABLE messages (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    webhook_id   INTEGER NOT NULL,
    format       TEXT NOT NULL,
    state        TEXT NOT NULL,
    due_at       INTEGER NOT NULL,
    claim        INTEGER NOT NULL,
    events       INTEGER NOT NULL,
    queued_at    INTEGER NOT NULL,
    happened_at  INTEGER NOT NULL,
    failures     INTEGER NOT NULL,
    public_id    TEXT NOT NULL,
    type         TEXT NOT NULL,
    address      TEXT NOT NULL,
    tries        TEXT NOT NULL,
    subject      TEXT NOT NULL,
    data         BLOB
);
CREATE INDEX messages_due ON messages (webhook_id, format, state, due_at, events);
CREATE INDEX messages_log ON messages (webhook_id, id);
CREATE INDEX messages_state ON messages (webhook_id, state, id);
CREATE INDEX messages_age ON messages (queued_at);

-- The hashes of the steady keys under which events were published.
CREATE TABLE event_keys (
    workspace_id INTEGER NOT NULL,
    hash         TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, hash)
);
CREATE INDEX event_keys_age ON event_keys (created_at);

-- How far the clicks of a workspace have been read for its webhooks.
CREATE TABLE click_feeds (
    workspace_id INTEGER NOT NULL,
    since        INTEGER NOT NULL,
    read_to      INTEGER NOT NULL,
    judged_to    INTEGER NOT NULL,
    steps        INTEGER NOT NULL,
    PRIMARY KEY (workspace_id)
);

-- Which clicks have been read, so that a late one can be told from the rest. The ids are packed, 8 bytes each.
CREATE TABLE click_readings (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id  INTEGER NOT NULL,
    minute_number INTEGER NOT NULL,
    clicks        INTEGER NOT NULL,
    people        INTEGER NOT NULL,
    digest        INTEGER NOT NULL,
    people_ids    BLOB,
    bot_ids       BLOB
);
CREATE INDEX click_readings_minute ON click_readings (workspace_id, minute_number, clicks, people, digest);
CREATE INDEX click_readings_age ON click_readings (minute_number);

ALTER TABLE workspaces ADD COLUMN language TEXT NOT NULL DEFAULT 'en';
