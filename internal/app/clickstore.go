package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
)

// ClickStoreSettings choose ClickHouse, or size the embedded store.
type ClickStoreSettings struct {
	ClickHouse        string
	ClickHouseCluster string
	DuckDBMemory      ByteSize
	DuckDBThreads     uint16
}

// openClickStore opens the click store, and refuses one that is not this install's.
func (n *node) openClickStore(ctx context.Context) (err error) {
	if err := n.refuseUnfinishedRestore(ctx); err != nil {
		return err
	}
	url, cluster := n.settings.ClickStore.ClickHouse, n.settings.ClickStore.ClickHouseCluster
	switch {
	case cluster != "" && url == "":
		return errors.New("--clickhouse-cluster needs --clickhouse, the address of one of the cluster's servers")
	case cluster != "":
		n.clicks, err = clickhouse.OpenCluster(ctx, url, cluster, !n.settings.Existing, n.log)
	case url == "":
		n.clicks, err = n.openDuckDB(ctx, n.settings.ClickStore)
	case n.settings.Existing:
		n.clicks, err = clickhouse.OpenExisting(ctx, url, n.log)
	default:
		n.clicks, err = clickhouse.Open(ctx, url, n.log)
	}
	if err != nil {
		return err
	}
	n.onStop(n.clicks.Close)
	if url == "" || n.settings.restoring {
		return nil
	}
	return n.ownClicks(ctx, n.clicks)
}

func (n *node) openDuckDB(ctx context.Context, s ClickStoreSettings) (*clickstore.Store, error) {
	options := duckdb.Options{Memory: uint64(n.memory.duckDB), Threads: int(s.DuckDBThreads)}
	if options.Threads == 0 {
		options.Threads = max(1, runtime.GOMAXPROCS(0)/2)
	}
	if !n.settings.restoring {
		if err := n.guardDuckDB(ctx, &options); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(n.settings.Data, 0o700); err != nil {
		return nil, err
	}
	return duckdb.Open(ctx, filepath.Join(n.settings.Data, clickStoreFile), options)
}

// guardDuckDB lets only this install's file be opened. While there are links to redirect, a server does not let a bad
// file stop it.
func (n *node) guardDuckDB(ctx context.Context, options *duckdb.Options) error {
	options.Check = n.ownClicks
	expected, err := n.store.ExpectsClickStore(ctx)
	if err != nil {
		return err
	}
	if expected && !n.adopts("clicks") {
		options.Missing = errClicksMissing
	}
	lastLink, err := n.store.LastLinkID(ctx)
	if n.serving && lastLink > 0 {
		options.OnFailure = func(err error) {
			n.log.Error("links work and their clicks wait in the spool, but there are no statistics until the click store opens", "error", err)
		}
	}
	return err
}
