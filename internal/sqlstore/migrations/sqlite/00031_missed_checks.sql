-- +goose Up
-- Set while a check may be finding again what the install that was backed up has told of.
ALTER TABLE link_checks ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;
