-- +goose NO TRANSACTION
-- +goose Up
-- Who former members were at the provider, as a digest of issuer and subject, so that a new account does not let them back in.
CREATE TABLE IF NOT EXISTS former_identities (
    identity_hash VARBINARY(32) NOT NULL,
    workspace_id  BIGINT NOT NULL,
    PRIMARY KEY (identity_hash, workspace_id)
);
