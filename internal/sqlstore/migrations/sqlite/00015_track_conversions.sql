-- +goose Up
ALTER TABLE workspaces ADD COLUMN track_conversions INTEGER NOT NULL DEFAULT 0;
