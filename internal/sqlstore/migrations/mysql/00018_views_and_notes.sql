-- +goose NO TRANSACTION
-- +goose Up
-- Named views of the statistics. definition is JSON.
CREATE TABLE IF NOT EXISTS saved_views (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    name         TEXT NOT NULL,
    definition   MEDIUMTEXT NOT NULL,
    created_by   TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL,
    INDEX saved_views_workspace (workspace_id)
) CHARSET utf8mb4;

-- Notes on the chart. day is a date such as 2025-03-30, and link_id is 0 for the whole workspace.
CREATE TABLE IF NOT EXISTS notes (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    link_id      BIGINT NOT NULL,
    day          CHAR(10) NOT NULL,
    body         TEXT NOT NULL,
    created_by   TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    INDEX notes_day (workspace_id, day),
    INDEX notes_link (link_id)
) CHARSET utf8mb4;
