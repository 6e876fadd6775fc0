-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS folders (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    name         VARCHAR(255) NOT NULL,
    -- The name without letter case.
    folded_name  VARBINARY(1200) NOT NULL,
    limited      BOOL NOT NULL,
    created_at   BIGINT NOT NULL,
    UNIQUE INDEX folders_name (workspace_id, folded_name),
    INDEX folders_limited (workspace_id, limited)
) CHARSET utf8mb4;

-- An actor, like a link's created_by, is a user's id, or "key-" and an API key's id.
CREATE TABLE IF NOT EXISTS folder_members (
    workspace_id BIGINT NOT NULL,
    actor        VARBINARY(32) NOT NULL,
    folder_id    BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, actor, folder_id)
);

CREATE TABLE IF NOT EXISTS utm_templates (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    name         VARCHAR(255) NOT NULL,
    folded_name  VARBINARY(1200) NOT NULL,
    -- A JSON object.
    utm          TEXT NOT NULL,
    UNIQUE INDEX utm_templates_name (workspace_id, folded_name)
) CHARSET utf8mb4;

-- The folder 0 is none. extras is a JSON object of the settings that no query looks at, or NULL.
-- It is one statement, so a crash leaves all of it or none.
SET @add_order = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'links' AND column_name = 'folder_id'),
    'DO 0',
    'ALTER TABLE links
        ADD COLUMN folder_id BIGINT NOT NULL DEFAULT 0,
        ADD COLUMN external_id VARBINARY(1020),
        ADD COLUMN created_by VARBINARY(32) NOT NULL DEFAULT '''',
        ADD COLUMN extras MEDIUMTEXT,
        ADD UNIQUE INDEX links_external (workspace_id, external_id),
        ADD INDEX links_in_folder_by_age (workspace_id, folder_id, shelf, created_at),
        ADD INDEX links_in_folder_by_clicks (workspace_id, folder_id, shelf, clicks),
        ADD INDEX links_of_creator_by_age (workspace_id, created_by, shelf, created_at)');
PREPARE add_order FROM @add_order;
EXECUTE add_order;
DEALLOCATE PREPARE add_order;
