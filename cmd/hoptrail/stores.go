package main

import (
	"context"

	"github.com/hoptrail/hoptrail/pkg/clicksql"
)

// withStores opens both stores for a command that works on them and exits. If either is embedded, it claims the data folder.
func withStores(ctx context.Context, flags nodeFlags, clickFlags clickStoreFlags, term console, use func(*node, *clicksql.Store) error) error {
	return withNode(ctx, flags, term, func(n *node) error {
		if flags.MySQL == "" || clickFlags.ClickHouse == "" {
			if err := n.claimData(); err != nil {
				return err
			}
		}
		clicks, err := n.openClickStore(ctx, clickFlags)
		if err != nil {
			return err
		}
		return use(n, clicks)
	})
}

// rollUp is catchUp with a progress bar.
func (n *node) rollUp(ctx context.Context, clicks *clicksql.Store) error {
	bar := n.term.progress(100, "Preparing reports", false)
	return n.catchUp(ctx, clicks, func(done, total int) { _ = bar.Set(100 * done / total) }) // A bar that cannot be drawn stops nothing.
}
