package app

import (
	"context"
	"os"
	"path/filepath"

	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

func (n *node) openLinkStore(ctx context.Context) (err error) {
	if n.settings.MySQL != "" {
		open := sqlstore.OpenMySQL
		if n.settings.Existing {
			open = sqlstore.OpenExistingMySQL
		}
		n.store, err = open(ctx, n.settings.MySQL, n.log)
	} else if err = os.MkdirAll(n.settings.Data, 0o700); err == nil {
		n.store, err = sqlstore.OpenSQLite(ctx, filepath.Join(n.settings.Data, linkStoreFile))
	}
	if err != nil {
		return err
	}
	n.onStop(n.store.Close)
	return n.store.LimitCache(ctx, n.memory.sqlite)
}
