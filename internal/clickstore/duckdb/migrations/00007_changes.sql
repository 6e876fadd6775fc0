-- When a row was stored, when its verdict was last changed, and when a day was last written to, on the clock of changes.
-- They are null for what happened before these columns.
ALTER TABLE clicks ADD COLUMN stored_at BIGINT;
ALTER TABLE clicks ADD COLUMN revised_at BIGINT;
ALTER TABLE conversions ADD COLUMN stored_at BIGINT;
ALTER TABLE writes ADD COLUMN changed_at BIGINT;
