-- +goose Up
ALTER TABLE stage_reports ADD COLUMN trouble TEXT NOT NULL DEFAULT '';
