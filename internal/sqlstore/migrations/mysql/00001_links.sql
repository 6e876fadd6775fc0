-- Times are Unix milliseconds, with 0 for none, so that no zone setting can shift them.
-- Text that is compared is VARBINARY, since MySQL's collations equate what SQLite keeps apart.
-- MySQL commits each statement on its own, so every one of them can be repeated after a crash.

-- +goose NO TRANSACTION
-- +goose Up
CREATE TABLE IF NOT EXISTS settings (
    name  VARBINARY(64) PRIMARY KEY,
    value BLOB NOT NULL
);

CREATE TABLE IF NOT EXISTS counters (
    name  VARBINARY(64) PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT IGNORE INTO counters (name, value) VALUES ('codes', 0), ('links', 0), ('changes', 0), ('horizon', 0);

CREATE TABLE IF NOT EXISTS leases (
    name       VARBINARY(64) PRIMARY KEY,
    holder     VARBINARY(255) NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS workspaces (
    id         BIGINT PRIMARY KEY AUTO_INCREMENT,
    name       VARCHAR(255) NOT NULL,
    created_at BIGINT NOT NULL
) CHARSET utf8mb4;
INSERT IGNORE INTO workspaces (id, name, created_at) VALUES (1, 'My workspace', UNIX_TIMESTAMP() * 1000);

CREATE TABLE IF NOT EXISTS domains (
    id            BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id  BIGINT NOT NULL,
    host          VARBINARY(255) NOT NULL UNIQUE,
    root_url      TEXT NOT NULL,
    not_found_url TEXT NOT NULL,
    created_at    BIGINT NOT NULL,
    -- A removed domain keeps its row, since clicks refer to it.
    removed       BOOL NOT NULL
) CHARSET utf8mb4;
INSERT IGNORE INTO domains VALUES (1, 0, '', '', '', UNIX_TIMESTAMP() * 1000, 0);

CREATE TABLE IF NOT EXISTS links (
    id              BIGINT PRIMARY KEY,
    workspace_id    BIGINT NOT NULL,
    domain_id       BIGINT NOT NULL,
    slug            VARBINARY(800) NOT NULL,
    -- The slug without letter case if it is custom, and NULL otherwise.
    folded_slug     VARBINARY(1600),
    -- Of the request that made the link. NULL once the link may not be handed out again.
    request_hash    VARBINARY(16),
    -- 0 active, 1 archived, 2 deleted.
    shelf           TINYINT NOT NULL,
    clicks          BIGINT NOT NULL,
    opening_clicks  BIGINT NOT NULL,
    used_clicks     BIGINT NOT NULL,
    max_clicks      BIGINT NOT NULL,
    archived        BOOL NOT NULL,
    taken_down      BOOL NOT NULL,
    sample          BOOL NOT NULL,
    forward_query   BOOL NOT NULL,
    pass_click_id   BOOL NOT NULL,
    redirect_status SMALLINT NOT NULL,
    created_at      BIGINT NOT NULL,
    updated_at      BIGINT NOT NULL,
    deleted_at      BIGINT NOT NULL,
    starts_at       BIGINT NOT NULL,
    expires_at      BIGINT NOT NULL,
    former_domain   VARBINARY(255),
    password_hash   VARCHAR(255) NOT NULL,
    url             TEXT NOT NULL,
    expired_url     TEXT NOT NULL,
    title           TEXT NOT NULL,
    -- JSON arrays, or empty.
    tags            TEXT NOT NULL,
    rules           MEDIUMTEXT NOT NULL,
    variants        MEDIUMTEXT NOT NULL,
    search_text     BLOB NOT NULL,
    UNIQUE INDEX links_address (domain_id, slug),
    UNIQUE INDEX links_request (request_hash),
    INDEX links_folded (domain_id, folded_slug),
    INDEX links_by_age (workspace_id, shelf, created_at),
    INDEX links_by_clicks (workspace_id, shelf, clicks),
    INDEX links_former (workspace_id, former_domain)
) CHARSET utf8mb4;

CREATE TABLE IF NOT EXISTS link_tags (
    workspace_id BIGINT NOT NULL,
    tag          VARBINARY(400) NOT NULL,
    link_id      BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, tag, link_id)
);

CREATE TABLE IF NOT EXISTS link_words (
    workspace_id BIGINT NOT NULL,
    word         VARBINARY(128) NOT NULL,
    link_id      BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, word, link_id)
);

CREATE TABLE IF NOT EXISTS link_history (
    id      BIGINT PRIMARY KEY AUTO_INCREMENT,
    link_id BIGINT NOT NULL,
    at      BIGINT NOT NULL,
    actor   TEXT NOT NULL,
    action  VARCHAR(32) NOT NULL,
    edits   MEDIUMTEXT NOT NULL,
    INDEX link_history_link (link_id)
) CHARSET utf8mb4;

CREATE TABLE IF NOT EXISTS link_changes (
    seq       BIGINT PRIMARY KEY,
    domain_id BIGINT NOT NULL,
    slug      VARBINARY(800) NOT NULL,
    at        BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS purged_links (
    link_id   BIGINT PRIMARY KEY,
    purged_at BIGINT NOT NULL,
    INDEX purged_links_age (purged_at)
);

CREATE TABLE IF NOT EXISTS blocked_hosts (
    host VARBINARY(255) PRIMARY KEY
);
