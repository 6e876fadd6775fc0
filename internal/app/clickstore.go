package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
)

// leastDuckDBMemory is what a checkpoint needs beside a report.
const leastDuckDBMemory = 256 * humanize.MiByte

// ClickStoreSettings choose ClickHouse, or size the embedded store.
type ClickStoreSettings struct {
	ClickHouse    string
	DuckDBMemory  string
	DuckDBThreads uint16
}

func (n *node) openClickStore(ctx context.Context) (err error) {
	if url := n.settings.ClickStore.ClickHouse; url != "" {
		open := clickhouse.Open
		if n.settings.Existing {
			open = clickhouse.OpenExisting
		}
		n.clicks, err = open(ctx, url, n.log)
	} else {
		n.clicks, err = n.openDuckDB(ctx, n.settings.ClickStore)
	}
	if err == nil {
		n.onStop(n.clicks.Close)
	}
	return err
}

func (n *node) openDuckDB(ctx context.Context, s ClickStoreSettings) (*clickstore.Store, error) {
	memory, err := humanize.ParseBytes(s.DuckDBMemory)
	if err != nil || memory < leastDuckDBMemory {
		return nil, fmt.Errorf("--duckdb-memory must be a size of at least 256MiB, such as 2GiB, not %q", s.DuckDBMemory)
	}
	options := duckdb.Options{Memory: memory, Threads: int(s.DuckDBThreads)}
	if options.Threads == 0 {
		options.Threads = max(1, runtime.GOMAXPROCS(0)/2)
	}
	if err := os.MkdirAll(n.settings.Data, 0o700); err != nil {
		return nil, err
	}
	return duckdb.Open(ctx, filepath.Join(n.settings.Data, clickStoreFile), options)
}
