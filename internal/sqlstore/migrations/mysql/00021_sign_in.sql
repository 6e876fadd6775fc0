-- totp_step is the half minute of the last code that was used, and code_turns_at the time at which all tries at a code are back.
-- Until rescued_until, a user's password works even if passwords are off.

-- +goose NO TRANSACTION
-- +goose Up
-- MySQL has no ADD COLUMN IF NOT EXISTS, and a migration that a crash cut short is run again.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'users' AND column_name = 'totp_secret'),
    'DO 0',
    'ALTER TABLE users
        ADD COLUMN totp_secret VARBINARY(64) NOT NULL DEFAULT '''',
        ADD COLUMN totp_pending VARBINARY(64) NOT NULL DEFAULT '''',
        ADD COLUMN totp_step BIGINT NOT NULL DEFAULT 0,
        ADD COLUMN code_turns_at BIGINT NOT NULL DEFAULT 0,
        ADD COLUMN rescued_until BIGINT NOT NULL DEFAULT 0'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;

SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'sessions' AND column_name = 'used_at'),
    'DO 0',
    'ALTER TABLE sessions
        ADD COLUMN used_at BIGINT NOT NULL DEFAULT 0,
        ADD COLUMN method VARBINARY(16) NOT NULL DEFAULT ''password'',
        ADD COLUMN ip VARBINARY(64) NOT NULL DEFAULT '''',
        ADD COLUMN agent VARBINARY(2000) NOT NULL DEFAULT '''''
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;

SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'api_keys' AND column_name = 'expires_at'),
    'DO 0',
    'ALTER TABLE api_keys
        ADD COLUMN expires_at BIGINT NOT NULL DEFAULT 0'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;

SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'workspaces' AND column_name = 'require_two_factor'),
    'DO 0',
    'ALTER TABLE workspaces
        ADD COLUMN require_two_factor BOOL NOT NULL DEFAULT 0'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;

CREATE TABLE IF NOT EXISTS recovery_codes (
    user_id   BIGINT NOT NULL,
    code_hash VARBINARY(32) NOT NULL,
    PRIMARY KEY (user_id, code_hash)
);

-- Secrets that are good once: reset links, and sign-ins through the provider that are under way.
CREATE TABLE IF NOT EXISTS tickets (
    token_hash VARBINARY(32) PRIMARY KEY,
    kind       VARBINARY(16) NOT NULL,
    user_id    BIGINT NOT NULL,
    -- The admin who made a reset link, or 0.
    maker_id   BIGINT NOT NULL,
    data       TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    INDEX tickets_expiry (expires_at)
) CHARSET utf8mb4;

CREATE TABLE IF NOT EXISTS identities (
    user_id  BIGINT PRIMARY KEY,
    issuer   VARBINARY(2000) NOT NULL,
    subject  VARBINARY(255) NOT NULL,
    email    VARBINARY(254) NOT NULL,
    verified BOOL NOT NULL,
    UNIQUE (issuer, subject)
);

CREATE TABLE IF NOT EXISTS mail_domains (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    domain       VARBINARY(254) NOT NULL,
    workspace_id BIGINT NOT NULL,
    role         TINYINT NOT NULL,
    UNIQUE (domain, workspace_id)
);

-- Those who left a workspace or were removed, and whom no mail domain lets back in.
CREATE TABLE IF NOT EXISTS former_members (
    user_id      BIGINT NOT NULL,
    workspace_id BIGINT NOT NULL,
    PRIMARY KEY (user_id, workspace_id)
);
