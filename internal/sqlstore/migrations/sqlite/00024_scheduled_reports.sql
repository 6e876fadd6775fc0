-- +goose Up
-- A saved view that is sent regularly. emails is JSON. next_day is the date after the next period, as midnight in UTC.
CREATE TABLE report_schedules (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id   INTEGER NOT NULL,
    view_id        INTEGER NOT NULL,
    period         TEXT NOT NULL,
    send_hour      INTEGER NOT NULL,
    zone           TEXT NOT NULL,
    emails         TEXT NOT NULL,
    webhook_id     INTEGER NOT NULL,
    scheduler      TEXT NOT NULL,
    scheduler_name TEXT NOT NULL,
    next_day       INTEGER NOT NULL,
    due_at         INTEGER NOT NULL,
    restored_at    INTEGER NOT NULL,
    sent_at        INTEGER NOT NULL,
    problem        TEXT NOT NULL,
    version        INTEGER NOT NULL,
    created_at     INTEGER NOT NULL
);
CREATE INDEX report_schedules_workspace ON report_schedules (workspace_id);
CREATE INDEX report_schedules_due ON report_schedules (due_at);

-- One mailbox of a schedule. The token is kept as it is, since each mail repeats it. ended_at is 0 until it unsubscribes.
CREATE TABLE report_subscriptions (
    token        TEXT PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    schedule_id  INTEGER NOT NULL,
    address      TEXT NOT NULL,
    ended_at     INTEGER NOT NULL
);
CREATE INDEX report_subscriptions_schedule ON report_subscriptions (schedule_id);

-- A shared report can show a saved view or the whole workspace, and can have a password and an end.
ALTER TABLE reports ADD COLUMN view_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reports ADD COLUMN whole INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reports ADD COLUMN password_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN expires_at INTEGER NOT NULL DEFAULT 0;
