-- +goose NO TRANSACTION
-- +goose Up
-- Further slugs of links. None is also in links.slug on the same domain.
CREATE TABLE IF NOT EXISTS link_aliases (
    domain_id    BIGINT NOT NULL,
    slug         VARBINARY(800) NOT NULL,
    folded_slug  VARBINARY(1600) NOT NULL,
    link_id      BIGINT NOT NULL,
    workspace_id BIGINT NOT NULL,
    PRIMARY KEY (domain_id, slug),
    INDEX link_aliases_folded (domain_id, folded_slug),
    INDEX link_aliases_link (link_id)
);

-- The files by which Apple, Android and WeChat verify a domain.
CREATE TABLE IF NOT EXISTS domain_files (
    domain_id    BIGINT NOT NULL,
    path         VARBINARY(128) NOT NULL,
    workspace_id BIGINT NOT NULL,
    content      MEDIUMTEXT NOT NULL,
    PRIMARY KEY (domain_id, path)
) CHARSET utf8mb4;
