-- +goose NO TRANSACTION
-- +goose Up
-- Members' marks of clicks as bots or as people. selection is the view as it was asked for, and resolved the same in the
-- click store's terms, until the mark is applied. Both are JSON.
CREATE TABLE IF NOT EXISTS marks (
    id           BIGINT NOT NULL PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    marked_as    VARCHAR(8) NOT NULL,
    selection    MEDIUMTEXT NOT NULL,
    resolved     LONGTEXT,
    changed      BIGINT NOT NULL,
    state        VARCHAR(16) NOT NULL,
    created_by   TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    INDEX marks_workspace (workspace_id, created_at),
    INDEX marks_state (state)
) CHARSET utf8mb4;
