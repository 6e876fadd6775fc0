-- +goose NO TRANSACTION
-- +goose Up
-- A saved view that is sent regularly. emails is JSON. next_day is the date after the next period, as midnight in UTC.
CREATE TABLE IF NOT EXISTS report_schedules (
    id             BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id   BIGINT NOT NULL,
    view_id        BIGINT NOT NULL,
    period         TEXT NOT NULL,
    send_hour      BIGINT NOT NULL,
    zone           TEXT NOT NULL,
    emails         TEXT NOT NULL,
    webhook_id     BIGINT NOT NULL,
    scheduler      TEXT NOT NULL,
    scheduler_name TEXT NOT NULL,
    next_day       BIGINT NOT NULL,
    due_at         BIGINT NOT NULL,
    restored_at    BIGINT NOT NULL,
    sent_at        BIGINT NOT NULL,
    problem        TEXT NOT NULL,
    version        BIGINT NOT NULL,
    created_at     BIGINT NOT NULL,
    INDEX report_schedules_workspace (workspace_id),
    INDEX report_schedules_due (due_at)
) CHARSET utf8mb4;

-- One mailbox of a schedule. The token is kept as it is, since each mail repeats it. ended_at is 0 until it unsubscribes.
CREATE TABLE IF NOT EXISTS report_subscriptions (
    token        VARBINARY(64) PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    schedule_id  BIGINT NOT NULL,
    address      VARBINARY(254) NOT NULL,
    ended_at     BIGINT NOT NULL,
    INDEX report_subscriptions_schedule (schedule_id)
) CHARSET utf8mb4;

-- A shared report can show a saved view or the whole workspace, and can have a password and an end.
-- MySQL has no ADD COLUMN IF NOT EXISTS, and a migration that a crash cut short is run again.
SET @change = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'reports' AND column_name = 'view_id'),
    'DO 0',
    'ALTER TABLE reports
        ADD COLUMN view_id BIGINT NOT NULL DEFAULT 0,
        ADD COLUMN whole BOOL NOT NULL DEFAULT FALSE,
        ADD COLUMN password_hash VARCHAR(255) NOT NULL DEFAULT '''',
        ADD COLUMN expires_at BIGINT NOT NULL DEFAULT 0'
);
PREPARE step FROM @change;
EXECUTE step;
DEALLOCATE PREPARE step;
