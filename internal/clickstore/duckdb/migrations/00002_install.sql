-- The row with the greatest turn names the install that these clicks belong to.
CREATE TABLE install (
    id   VARCHAR NOT NULL,
    turn BIGINT NOT NULL
);
