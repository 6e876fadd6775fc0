-- +goose Up
-- Each host's certificate and its orders, without the keys, which certificate_pairs holds.
CREATE TABLE certificates (
    host       TEXT PRIMARY KEY,
    directory  TEXT NOT NULL,
    issuer     TEXT NOT NULL,
    renew_at   INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    tried_at   INTEGER NOT NULL,
    retry_at   INTEGER NOT NULL,
    rested_at  INTEGER NOT NULL,
    failures   INTEGER NOT NULL,
    problem    TEXT NOT NULL,
    method     TEXT NOT NULL
);

-- The counter "certificates" numbers the pairs, so that a process reads only those that are new to it.
CREATE TABLE certificate_pairs (
    host        TEXT PRIMARY KEY,
    chain       TEXT NOT NULL,
    private_key TEXT NOT NULL,
    version     INTEGER NOT NULL UNIQUE
);
INSERT INTO counters (name, value) VALUES ('certificates', 0);

CREATE TABLE acme_challenges (
    host   TEXT PRIMARY KEY,
    token  TEXT NOT NULL,
    answer TEXT NOT NULL
);

-- What DNS last said of a host. The served columns describe the certificate that a proxy showed.
CREATE TABLE domain_checks (
    host           TEXT PRIMARY KEY,
    state          TEXT NOT NULL,
    problem        TEXT NOT NULL,
    addresses      TEXT NOT NULL,
    expected       TEXT NOT NULL,
    checked_at     INTEGER NOT NULL,
    since          INTEGER NOT NULL,
    asked_at       INTEGER NOT NULL,
    proven_for     INTEGER NOT NULL,
    served_state   TEXT NOT NULL,
    served_issuer  TEXT NOT NULL,
    served_problem TEXT NOT NULL,
    served_until   INTEGER NOT NULL
);
