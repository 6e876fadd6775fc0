-- +goose NO TRANSACTION
-- +goose Up
-- When a click limit was set, until the clicks from before then have been counted against it.
-- MySQL has no ADD COLUMN IF NOT EXISTS, and the statement must be safe to repeat after a crash.
SET @add_counting = IF(
    EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'links' AND column_name = 'counting_since'),
    'DO 0',
    'ALTER TABLE links ADD COLUMN counting_since BIGINT NOT NULL DEFAULT 0, ADD INDEX links_counting (counting_since)');
PREPARE add_counting FROM @add_counting;
EXECUTE add_counting;
DEALLOCATE PREPARE add_counting;

-- The password forms that were sent in the last seconds, so that one sent twice is one visit.
CREATE TABLE IF NOT EXISTS link_unlocks (
    link_id  BIGINT NOT NULL,
    form     VARBINARY(64) NOT NULL,
    at       BIGINT NOT NULL,
    admitted BOOL NOT NULL,
    click_id VARBINARY(255) NOT NULL,
    PRIMARY KEY (link_id, form),
    INDEX link_unlocks_age (link_id, at)
);

-- The search text of the links up to this id may still have accents. A job takes them out and counts down to 0.
INSERT IGNORE INTO counters (name, value) SELECT 'accented_links', coalesce(max(id), 0) FROM links;
