-- A bit for each sign that was noticed about the click. DuckDB cannot add a column that is NOT NULL.
ALTER TABLE clicks ADD COLUMN signs UINTEGER DEFAULT 0;
