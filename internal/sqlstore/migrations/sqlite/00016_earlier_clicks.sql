-- +goose Up
-- How many of a link's used clicks are from before its limit, while those are being counted.
ALTER TABLE links ADD COLUMN earlier_clicks INTEGER NOT NULL DEFAULT 0;
