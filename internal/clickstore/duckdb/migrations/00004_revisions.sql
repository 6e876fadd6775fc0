-- What a click's verdict was changed from, and why. It is null for a click whose verdict stands as it was stored.
ALTER TABLE clicks ADD COLUMN revision VARCHAR;

-- The stamps at which a day's behaviour was judged. The greatest counts.
CREATE TABLE judged (
    workspace BIGINT NOT NULL,
    day       BIGINT NOT NULL,
    stamp     BIGINT NOT NULL
);
