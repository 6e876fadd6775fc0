package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/pkg/clicksql"
	"github.com/hoptrail/hoptrail/pkg/duckdb"
)

// leastDuckDBMemory is what a checkpoint needs beside a report.
const leastDuckDBMemory = 256 * humanize.MiByte

type clickStoreFlags struct {
	DuckDBMemory  string `name:"duckdb-memory" default:"1GiB" placeholder:"SIZE" help:"Most memory that the embedded click store may use, at least 256MiB. Larger reports spill to disk."`
	DuckDBThreads uint16 `name:"duckdb-threads" placeholder:"N" help:"Most cores that one report may use in the embedded click store. The default is half of them, which leaves the rest to redirects."`
}

func (n *node) openClickStore(ctx context.Context, flags clickStoreFlags) (*clicksql.Store, error) {
	clicks, err := n.openDuckDB(ctx, flags)
	if err == nil {
		n.onStop(clicks.Close)
	}
	return clicks, err
}

func (n *node) openDuckDB(ctx context.Context, flags clickStoreFlags) (*clicksql.Store, error) {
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
	return duckdb.Open(ctx, filepath.Join(n.flags.Data, "clicks.duckdb"), options)
}
