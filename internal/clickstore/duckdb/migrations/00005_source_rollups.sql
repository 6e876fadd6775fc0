-- Earlier rollups do not count sources. No day has the stamp 0, so each is rolled up again, and its old rows are discarded.
UPDATE builds SET stamp = 0;
