-- +goose NO TRANSACTION
-- +goose Up
-- Uploaded images. name is a hash of the data, and unused_since is 0 for one that was in use when last looked at.
CREATE TABLE IF NOT EXISTS images (
    workspace_id BIGINT NOT NULL,
    name         VARBINARY(40) NOT NULL,
    size         BIGINT NOT NULL,
    unused_since BIGINT NOT NULL,
    data         MEDIUMBLOB NOT NULL,
    PRIMARY KEY (workspace_id, name),
    INDEX images_name (name)
) CHARSET utf8mb4;

-- The upload that a link's preview shows.
CREATE TABLE IF NOT EXISTS link_images (
    link_id      BIGINT PRIMARY KEY,
    workspace_id BIGINT NOT NULL,
    name         VARBINARY(40) NOT NULL,
    INDEX link_images_name (workspace_id, name)
) CHARSET utf8mb4;

-- A workspace's logo and colour, and the design of its QR codes. A logo is an image's name, and empty is none.
CREATE TABLE IF NOT EXISTS brands (
    workspace_id  BIGINT PRIMARY KEY,
    logo          VARBINARY(40) NOT NULL,
    color         VARCHAR(7) NOT NULL,
    qr_foreground VARCHAR(7) NOT NULL,
    qr_background VARCHAR(7) NOT NULL,
    qr_style      VARCHAR(16) NOT NULL,
    qr_logo       VARBINARY(40) NOT NULL
) CHARSET utf8mb4;
