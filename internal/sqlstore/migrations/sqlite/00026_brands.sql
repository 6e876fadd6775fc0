-- +goose Up
-- Uploaded images. name is a hash of the data, and unused_since is 0 for one that was in use when last looked at.
CREATE TABLE images (
    workspace_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    size         INTEGER NOT NULL,
    unused_since INTEGER NOT NULL,
    data         BLOB NOT NULL,
    PRIMARY KEY (workspace_id, name)
);
CREATE INDEX images_name ON images (name);

-- The upload that a link's preview shows.
CREATE TABLE link_images (
    link_id      INTEGER PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    name         TEXT NOT NULL
);
CREATE INDEX link_images_name ON link_images (workspace_id, name);

-- A workspace's logo and colour, and the design of its QR codes. A logo is an image's name, and empty is none.
CREATE TABLE brands (
    workspace_id  INTEGER PRIMARY KEY,
    logo          TEXT NOT NULL,
    color         TEXT NOT NULL,
    qr_foreground TEXT NOT NULL,
    qr_background TEXT NOT NULL,
    qr_style      TEXT NOT NULL,
    qr_logo       TEXT NOT NULL
);
