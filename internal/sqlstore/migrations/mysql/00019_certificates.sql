-- +goose NO TRANSACTION
-- +goose Up
-- Each host's certificate and its orders, without the keys, which certificate_pairs holds.
CREATE TABLE IF NOT EXISTS certificates (
    host       VARBINARY(255) PRIMARY KEY,
    directory  TEXT NOT NULL,
    issuer     TEXT NOT NULL,
    renew_at   BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    tried_at   BIGINT NOT NULL,
    retry_at   BIGINT NOT NULL,
    rested_at  BIGINT NOT NULL,
    failures   BIGINT NOT NULL,
    problem    TEXT NOT NULL,
    method     VARBINARY(16) NOT NULL
) CHARSET utf8mb4;

-- The counter "certificates" numbers the pairs, so that a process reads only those that are new to it.
CREATE TABLE IF NOT EXISTS certificate_pairs (
    host        VARBINARY(255) PRIMARY KEY,
    chain       MEDIUMTEXT NOT NULL,
    private_key TEXT NOT NULL,
    version     BIGINT NOT NULL UNIQUE
) CHARSET utf8mb4;
INSERT IGNORE INTO counters (name, value) VALUES ('certificates', 0);

CREATE TABLE IF NOT EXISTS acme_challenges (
    host   VARBINARY(255) PRIMARY KEY,
    token  TEXT NOT NULL,
    answer TEXT NOT NULL
) CHARSET utf8mb4;

-- What DNS last said of a host. The served columns describe the certificate that a proxy showed.
CREATE TABLE IF NOT EXISTS domain_checks (
    host           VARBINARY(255) PRIMARY KEY,
    state          VARBINARY(16) NOT NULL,
    problem        TEXT NOT NULL,
    addresses      TEXT NOT NULL,
    expected       TEXT NOT NULL,
    checked_at     BIGINT NOT NULL,
    since          BIGINT NOT NULL,
    asked_at       BIGINT NOT NULL,
    proven_for     BIGINT NOT NULL,
    served_state   VARBINARY(16) NOT NULL,
    served_issuer  TEXT NOT NULL,
    served_problem TEXT NOT NULL,
    served_until   BIGINT NOT NULL
) CHARSET utf8mb4;
