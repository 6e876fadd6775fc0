-- Earlier rollups do not count sources. No day has the stamp 0, so each is rolled up again, and its old rows are discarded.
ALTER TABLE builds UPDATE stamp = 0 WHERE stamp <> 0 SETTINGS mutations_sync = 1;
