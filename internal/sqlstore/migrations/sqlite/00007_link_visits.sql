-- +goose Up
-- When a click limit was set, until the clicks from before then have been counted against it.
ALTER TABLE links ADD COLUMN counting_since INTEGER NOT NULL DEFAULT 0;
CREATE INDEX links_counting ON links (counting_since) WHERE counting_since > 0;

-- The password forms that were sent in the last seconds, so that one sent twice is one visit.
CREATE TABLE link_unlocks (
    link_id  INTEGER NOT NULL,
    form     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    admitted INTEGER NOT NULL,
    click_id TEXT NOT NULL,
    PRIMARY KEY (link_id, form)
) WITHOUT ROWID;
CREATE INDEX link_unlocks_age ON link_unlocks (link_id, at);

-- The search text of the links up to this id may still have accents. A job takes them out and counts down to 0.
INSERT INTO counters (name, value) SELECT 'accented_links', coalesce(max(id), 0) FROM links;
