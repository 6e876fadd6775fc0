-- +goose Up
-- What a workspace has turned on, the last hour whose verdicts are done, and what it has been told of the pipeline.
CREATE TABLE alert_settings (
    workspace_id       INTEGER NOT NULL PRIMARY KEY,
    check_destinations INTEGER NOT NULL,
    traffic            INTEGER NOT NULL,
    limits             INTEGER NOT NULL,
    expiry             INTEGER NOT NULL,
    pipeline           INTEGER NOT NULL,
    zone               TEXT NOT NULL,
    judged_to          INTEGER NOT NULL,
    dropped            INTEGER NOT NULL,
    dropped_at         INTEGER NOT NULL,
    stuck              INTEGER NOT NULL,
    stuck_at           INTEGER NOT NULL
);

-- The links that alerts have covered. mark is the expiry, the limit or the time of breaking that was told.
CREATE TABLE link_alerts (
    link_id      INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    mark         INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    sent_at      INTEGER NOT NULL,
    PRIMARY KEY (link_id, kind, mark)
);
CREATE INDEX link_alerts_latest ON link_alerts (workspace_id, kind, sent_at);

-- The checks of destinations. edited_at is the link's updated_at when it was last checked.
CREATE TABLE link_checks (
    link_id      INTEGER NOT NULL PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    edited_at    INTEGER NOT NULL,
    due_at       INTEGER NOT NULL,
    answered_at  INTEGER NOT NULL,
    failures     INTEGER NOT NULL,
    host         TEXT NOT NULL
);
CREATE INDEX link_checks_hosts ON link_checks (workspace_id, host, answered_at);

ALTER TABLE members ADD COLUMN alert_mail INTEGER NOT NULL DEFAULT 0;

ALTER TABLE links ADD COLUMN broken_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN broken_cause TEXT NOT NULL DEFAULT '';
CREATE INDEX links_broken ON links (workspace_id, broken_at) WHERE broken_at > 0;
CREATE INDEX links_expiring ON links (workspace_id, expires_at) WHERE expires_at > 0;
CREATE INDEX links_limited ON links (max_clicks, workspace_id) WHERE max_clicks > 0;
