package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/hoptrail/hoptrail/pkg/sqlstore"
)

type linkStoreFlags struct{}

func (n *node) openLinkStore(ctx context.Context) error {
	if err := os.MkdirAll(n.flags.Data, 0o700); err != nil {
		return err
	}
	store, err := sqlstore.OpenSQLite(ctx, filepath.Join(n.flags.Data, "links.sqlite"))
	if err != nil {
		return err
	}
	n.store = store
	n.onStop(store.Close)
	return nil
}
