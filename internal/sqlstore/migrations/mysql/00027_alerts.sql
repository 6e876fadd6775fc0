-- +goose NO TRANSACTION
-- +goose Up
-- What a workspace has turned on, the last hour whose verdicts are done, and what it has been told of the pipeline.
CREATE TABLE IF NOT EXISTS alert_settings (
    workspace_id       BIGINT NOT NULL PRIMARY KEY,
    check_destinations BIGINT NOT NULL,
    traffic            BIGINT NOT NULL,
    limits             BIGINT NOT NULL,
    expiry             BIGINT NOT NULL,
    pipeline           BIGINT NOT NULL,
    zone               VARBINARY(64) NOT NULL,
    judged_to          BIGINT NOT NULL,
    dropped            BIGINT NOT NULL,
    dropped_at         BIGINT NOT NULL,
    stuck              BIGINT NOT NULL,
    stuck_at           BIGINT NOT NULL
);

-- The links that alerts have covered. mark is the expiry, the limit or the time of breaking that was told.
CREATE TABLE IF NOT EXISTS link_alerts (
    link_id      BIGINT NOT NULL,
    kind         VARBINARY(64) NOT NULL,
    mark         BIGINT NOT NULL,
    workspace_id BIGINT NOT NULL,
    sent_at      BIGINT NOT NULL,
    PRIMARY KEY (link_id, kind, mark),
    INDEX link_alerts_latest (workspace_id, kind, sent_at)
);

-- The checks of destinations. edited_at is the link's updated_at when it was last checked.
CREATE TABLE IF NOT EXISTS link_checks (
    link_id      BIGINT NOT NULL PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    edited_at    BIGINT NOT NULL,
    due_at       BIGINT NOT NULL,
    answered_at  BIGINT NOT NULL,
    failures     BIGINT NOT NULL,
    host         VARBINARY(300) NOT NULL,
    INDEX link_checks_hosts (workspace_id, host, answered_at)
);

-- MySQL has no ADD COLUMN IF NOT EXISTS, and a migration that a crash cut short is run again.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'members' AND column_name = 'alert_mail'),
    'DO 0',
    'ALTER TABLE members ADD COLUMN alert_mail BOOL NOT NULL DEFAULT 0');
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;

SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'links' AND column_name = 'broken_at'),
    'DO 0',
    'ALTER TABLE links
        ADD COLUMN broken_at BIGINT NOT NULL DEFAULT 0,
        ADD COLUMN broken_cause VARBINARY(16) NOT NULL DEFAULT '''',
        ADD INDEX links_broken (workspace_id, broken_at),
        ADD INDEX links_expiring (workspace_id, expires_at),
        ADD INDEX links_limited (max_clicks, workspace_id)');
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
