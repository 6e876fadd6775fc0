-- +goose NO TRANSACTION
-- +goose Up
-- The ledger of conversions. id and click_id hold the bits of unsigned numbers.
CREATE TABLE IF NOT EXISTS conversions (
    workspace_id BIGINT NOT NULL,
    id           BIGINT NOT NULL,
    link_id      BIGINT NOT NULL,
    click_id     BIGINT NOT NULL,
    clicked_at   BIGINT NOT NULL,
    converted_at BIGINT NOT NULL,
    name         TEXT NOT NULL,
    external_id  TEXT NOT NULL,
    amount       BIGINT NOT NULL,
    currency     VARCHAR(3) NOT NULL,
    copied       BOOLEAN NOT NULL,
    PRIMARY KEY (workspace_id, id),
    INDEX conversions_link (link_id),
    INDEX conversions_age (clicked_at),
    INDEX conversions_copied (copied, workspace_id, id)
) CHARSET utf8mb4;
