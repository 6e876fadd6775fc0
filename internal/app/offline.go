package main

import (
	"context"
	"errors"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/upkeep"
)

// withStores opens both stores for a command that works on them and exits. If either is embedded, it first claims the
// data folder, so that it migrates nothing under a running server.
func withStores(ctx context.Context, flags nodeFlags, clickFlags clickStoreFlags, term console, use func(*node, *clickstore.Store) error) (err error) {
	n := newNode(flags, term)
	defer func() { err = errors.Join(err, n.stop()) }()
	if flags.MySQL == "" || clickFlags.ClickHouse == "" {
		if err := n.claimData(); err != nil {
			return err
		}
	}
	if err := n.open(ctx); err != nil {
		return err
	}
	clicks, err := n.openClickStore(ctx, clickFlags)
	if err != nil {
		return err
	}
	return use(n, clicks)
}

// rollUp brings the links' totals and the rollups up to date, for commands that load clicks and exit.
func (n *node) rollUp(ctx context.Context, clicks *clickstore.Store) error {
	bar := n.term.progress(100, "Preparing reports", false)
	progress := func(done, total int) { _ = bar.Set(100 * done / total) } // A bar that cannot be drawn stops nothing.
	return upkeep.New(clicks, n.store, n.log).CatchUp(ctx, progress)
}
