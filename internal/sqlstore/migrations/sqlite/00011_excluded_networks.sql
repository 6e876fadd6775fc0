-- +goose Up
-- Only a workspace that excludes something has a row. networks is a JSON list such as ["203.0.113.0/24"].
CREATE TABLE excluded_networks (
    workspace_id INTEGER PRIMARY KEY,
    networks     TEXT NOT NULL
);
