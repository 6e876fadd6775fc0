-- +goose Up
-- When a process last said that it runs the job.
ALTER TABLE jobs ADD COLUMN seen_at INTEGER NOT NULL DEFAULT 0;
