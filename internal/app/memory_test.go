package app

import "testing"

func TestMemoryIsSharedOutUnlessAPartHasItsOwnFlag(t *testing.T) {
	const mib = 1 << 20
	for name, c := range map[string]struct {
		settings Settings
		want     budget
	}{
		"small": {Settings{Memory: 512 * mib}, budget{duckDB: 192 * mib, sqlite: 16 * mib, linkCache: 32 * mib, batch: 16 * mib, heap: 128 * mib}},
		"large": {Settings{Memory: 12288 * mib}, budget{duckDB: 1024 * mib, sqlite: 64 * mib, linkCache: 256 * mib, batch: 64 * mib, heap: 9216*mib - 1024*mib*4/3}},
		"on ClickHouse, with a large cache": {
			Settings{Memory: 1024 * mib, ClickStore: ClickStoreSettings{ClickHouse: "clickhouse://"}, Redirector: RedirectorSettings{LinkCacheSize: 500 * mib}},
			budget{duckDB: 384 * mib, sqlite: 32 * mib, linkCache: 500 * mib, batch: 32 * mib, heap: 1000 * mib},
		},
	} {
		if got := newBudget(c.settings); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
