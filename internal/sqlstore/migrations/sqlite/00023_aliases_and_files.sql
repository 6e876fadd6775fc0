-- +goose Up
-- Further slugs of links. None is also in links.slug on the same domain.
CREATE TABLE link_aliases (
    domain_id    INTEGER NOT NULL,
    slug         TEXT NOT NULL,
    folded_slug  TEXT NOT NULL,
    link_id      INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    PRIMARY KEY (domain_id, slug)
) WITHOUT ROWID;
CREATE INDEX link_aliases_folded ON link_aliases (domain_id, folded_slug);
CREATE INDEX link_aliases_link ON link_aliases (link_id);

-- The files by which Apple, Android and WeChat verify a domain.
CREATE TABLE domain_files (
    domain_id    INTEGER NOT NULL,
    path         TEXT NOT NULL,
    workspace_id INTEGER NOT NULL,
    content      TEXT NOT NULL,
    PRIMARY KEY (domain_id, path)
);
