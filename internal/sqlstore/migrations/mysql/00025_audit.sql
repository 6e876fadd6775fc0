-- +goose NO TRANSACTION
-- +goose Up
-- The workspace 0 is the instance's own log. changes is a JSON list, and search_text the actor, target and IP in lower case.
CREATE TABLE IF NOT EXISTS audit_entries (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    at           BIGINT NOT NULL,
    actor_id     VARBINARY(32) NOT NULL,
    actor        TEXT NOT NULL,
    ip           TEXT NOT NULL,
    agent        TEXT NOT NULL,
    action       VARBINARY(100) NOT NULL,
    target       TEXT NOT NULL,
    target_id    TEXT NOT NULL,
    changes      MEDIUMTEXT NOT NULL,
    search_text  BLOB NOT NULL,
    INDEX audit_entries_log (workspace_id, id),
    INDEX audit_entries_age (at, action)
) CHARSET utf8mb4;

-- A deleted workspace keeps its row. erase_at is when its data is next gone over, or 0.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'workspaces' AND column_name = 'deleted_at'),
    'DO 0',
    'ALTER TABLE workspaces ADD COLUMN deleted_at BIGINT NOT NULL DEFAULT 0, ADD COLUMN erase_at BIGINT NOT NULL DEFAULT 0'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
