-- Roles are 1 viewer, 2 editor, 3 owner. A token_hash is the SHA-256 of a secret that is stored nowhere.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS users (
    id            BIGINT PRIMARY KEY AUTO_INCREMENT,
    email         VARBINARY(254) NOT NULL UNIQUE,
    name          VARCHAR(255) NOT NULL,
    password_hash VARBINARY(255) NOT NULL,
    admin         BOOL NOT NULL,
    created_at    BIGINT NOT NULL,
    signed_in_at  BIGINT NOT NULL
) CHARSET utf8mb4;

CREATE TABLE IF NOT EXISTS members (
    workspace_id BIGINT NOT NULL,
    user_id      BIGINT NOT NULL,
    role         TINYINT NOT NULL,
    joined_at    BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, user_id),
    INDEX members_user (user_id)
);

CREATE TABLE IF NOT EXISTS sessions (
    token_hash VARBINARY(32) PRIMARY KEY,
    user_id    BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    INDEX sessions_user (user_id)
);

CREATE TABLE IF NOT EXISTS api_keys (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    token_hash   VARBINARY(32) NOT NULL UNIQUE,
    hint         VARCHAR(32) NOT NULL,
    name         VARCHAR(255) NOT NULL,
    role         TINYINT NOT NULL,
    admin        BOOL NOT NULL,
    rate_limit   BIGINT NOT NULL,
    created_at   BIGINT NOT NULL,
    used_at      BIGINT NOT NULL,
    INDEX api_keys_workspace (workspace_id)
) CHARSET utf8mb4;

CREATE TABLE IF NOT EXISTS invitations (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    token_hash   VARBINARY(32) NOT NULL UNIQUE,
    note         VARCHAR(255) NOT NULL,
    role         TINYINT NOT NULL,
    -- The user who made it, or 0 for a key.
    inviter_id   BIGINT NOT NULL,
    created_at   BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    INDEX invitations_workspace (workspace_id)
) CHARSET utf8mb4;

CREATE TABLE IF NOT EXISTS reports (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    -- Kept as it is, so that the report's address can be copied again.
    token        VARBINARY(64) NOT NULL UNIQUE,
    name         VARCHAR(255) NOT NULL,
    link_id      BIGINT NOT NULL,
    tag          VARBINARY(400) NOT NULL,
    created_at   BIGINT NOT NULL,
    INDEX reports_workspace (workspace_id)
) CHARSET utf8mb4;
