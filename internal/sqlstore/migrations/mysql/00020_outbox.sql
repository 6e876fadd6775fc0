-- +goose NO TRANSACTION
-- +goose Up
-- The URL and the secret are kept whole, since sending needs them. choice is a JSON object of what the webhook asks for.
CREATE TABLE IF NOT EXISTS webhooks (
    id            BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id  BIGINT NOT NULL,
    name          TEXT NOT NULL,
    format        VARBINARY(16) NOT NULL,
    url           VARBINARY(2048) NOT NULL,
    secret        VARBINARY(255) NOT NULL,
    choice        MEDIUMTEXT NOT NULL,
    turned_off    VARBINARY(16) NOT NULL,
    created_at    BIGINT NOT NULL,
    clicks_from   BIGINT NOT NULL,
    rest_until    BIGINT NOT NULL,
    delivered_at  BIGINT NOT NULL,
    failing_since BIGINT NOT NULL,
    dropped       BIGINT NOT NULL,
    dropped_at    BIGINT NOT NULL,
    INDEX webhooks_workspace (workspace_id)
) CHARSET utf8mb4;

-- The outbox, which is also the log. webhook_id is 0 for a message to an address. data is compressed JSON.
CREATE TABLE IF NOT EXISTS messages (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    webhook_id   BIGINT NOT NULL,
    format       VARBINARY(16) NOT NULL,
    state        VARBINARY(16) NOT NULL,
    due_at       BIGINT NOT NULL,
    claim        BIGINT NOT NULL,
    events       BIGINT NOT NULL,
    queued_at    BIGINT NOT NULL,
    happened_at  BIGINT NOT NULL,
    failures     BIGINT NOT NULL,
    public_id    VARBINARY(32) NOT NULL,
    type         VARBINARY(64) NOT NULL,
    address      VARBINARY(1024) NOT NULL,
    tries        MEDIUMTEXT NOT NULL,
    subject      MEDIUMTEXT NOT NULL,
    data         MEDIUMBLOB,
    INDEX messages_due (webhook_id, format, state, due_at, events),
    INDEX messages_log (webhook_id, id),
    INDEX messages_state (webhook_id, state, id),
    INDEX messages_age (queued_at)
) CHARSET utf8mb4;

-- The hashes of the steady keys under which events were published.
CREATE TABLE IF NOT EXISTS event_keys (
    workspace_id BIGINT NOT NULL,
    hash         VARBINARY(64) NOT NULL,
    created_at   BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, hash),
    INDEX event_keys_age (created_at)
) CHARSET utf8mb4;

-- How far the clicks of a workspace have been read for its webhooks.
CREATE TABLE IF NOT EXISTS click_feeds (
    workspace_id BIGINT NOT NULL,
    since        BIGINT NOT NULL,
    read_to      BIGINT NOT NULL,
    judged_to    BIGINT NOT NULL,
    steps        BIGINT NOT NULL,
    PRIMARY KEY (workspace_id)
) CHARSET utf8mb4;

-- Which clicks have been read, so that a late one can be told from the rest. The ids are packed, 8 bytes each.
CREATE TABLE IF NOT EXISTS click_readings (
    id            BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id  BIGINT NOT NULL,
    minute_number BIGINT NOT NULL,
    clicks        BIGINT NOT NULL,
    people        BIGINT NOT NULL,
    digest        BIGINT NOT NULL,
    people_ids    MEDIUMBLOB,
    bot_ids       MEDIUMBLOB,
    INDEX click_readings_minute (workspace_id, minute_number, clicks, people, digest),
    INDEX click_readings_age (minute_number)
) CHARSET utf8mb4;

-- MySQL has no ADD COLUMN IF NOT EXISTS, and a migration that a crash cut short is run again.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'workspaces' AND column_name = 'language'),
    'DO 0',
    'ALTER TABLE workspaces ADD COLUMN language VARCHAR(8) NOT NULL DEFAULT ''en'''
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
