package main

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
	"github.com/hoptrail/hoptrail/internal/upkeep"
)

// leastDuckDBMemory is what a checkpoint needs beside a report.
const leastDuckDBMemory = 256 * humanize.MiByte

type clickStoreFlags struct {
	ClickHouse    string `name:"clickhouse" placeholder:"URL" help:"Keep clicks in ClickHouse: clickhouse://user:password@host:9000/database?secure=true. A cluster's roles need it; elsewhere the default is the data folder."`
	DuckDBMemory  string `name:"duckdb-memory" default:"1GiB" placeholder:"SIZE" help:"Most memory that the embedded click store may use, at least 256MiB. Larger reports spill to disk."`
	DuckDBThreads uint16 `name:"duckdb-threads" placeholder:"N" help:"Most cores that one report may use in the embedded click store. The default is half of them, which leaves the rest to redirects."`
}

func (n *node) openClickStore(ctx context.Context, flags clickStoreFlags) (clicks *clickstore.Store, err error) {
	if flags.ClickHouse != "" {
		open := clickhouse.Open
		if n.flags.existing {
			open = clickhouse.OpenExisting
		}
		clicks, err = open(ctx, flags.ClickHouse, n.log)
	} else {
		clicks, err = n.openDuckDB(ctx, flags)
	}
	if err == nil {
		n.onStop(clicks.Close)
	}
	return clicks, err
}

func (n *node) openDuckDB(ctx context.Context, flags clickStoreFlags) (*clickstore.Store, error) {
	memory, err := humanize.ParseBytes(flags.DuckDBMemory)
	if err != nil || memory < leastDuckDBMemory {
		return nil, fmt.Errorf("--duckdb-memory must be a size of at least 256MiB, such as 2GiB, not %q", flags.DuckDBMemory)
	}
	options := duckdb.Options{Memory: memory, Threads: int(flags.DuckDBThreads)}
	if options.Threads == 0 {
		options.Threads = max(1, runtime.GOMAXPROCS(0)/2)
	}
	if err := os.MkdirAll(n.flags.Data, 0o700); err != nil {
		return nil, err
	}
	return duckdb.Open(ctx, filepath.Join(n.flags.Data, clickStoreFile), options)
}

// startUpkeep runs beside every collector. Where processes share the click store, a lease picks one of them.
func (n *node) startUpkeep(clicks *clickstore.Store) {
	n.start("upkeep", func(ctx context.Context) error {
		work := func(ctx context.Context) { upkeep.New(clicks, n.store, n.log).Run(ctx) }
		if clicks.Shared() {
			upkeep.UnderLease(ctx, n.store, n.log, work)
		} else {
			work(ctx)
		}
		return nil
	})
}
