-- For a build of all conversions: the stamp of the clicks that its credits were joined with, and a position on the clock
-- of changes before which it holds every conversion. They are 0 for any other build.
ALTER TABLE builds ADD COLUMN joined_at BIGINT DEFAULT 0;
ALTER TABLE builds ADD COLUMN complete_to BIGINT DEFAULT 0;
