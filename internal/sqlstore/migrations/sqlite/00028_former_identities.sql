-- +goose Up
-- Who former members were at the provider, as a digest of issuer and subject, so that a new account does not let them back in.
CREATE TABLE former_identities (
    identity_hash BLOB NOT NULL,
    workspace_id  INTEGER NOT NULL,
    PRIMARY KEY (identity_hash, workspace_id)
);
