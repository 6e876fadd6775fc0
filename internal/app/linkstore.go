package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

type linkStoreFlags struct {
	MySQL string `name:"mysql" placeholder:"URL" help:"Keep links and accounts in MySQL: mysql://user:password@host:3306/database?tls=true. A cluster's roles need it; elsewhere the default is the data folder."`
}

func (n *node) openLinkStore(ctx context.Context) (err error) {
	if n.flags.MySQL != "" {
		open := sqlstore.OpenMySQL
		if n.flags.existing {
			open = sqlstore.OpenExistingMySQL
		}
		n.store, err = open(ctx, n.flags.MySQL, n.log)
	} else if err = os.MkdirAll(n.flags.Data, 0o700); err == nil {
		n.store, err = sqlstore.OpenSQLite(ctx, filepath.Join(n.flags.Data, linkStoreFile))
	}
	if err == nil {
		n.onStop(n.store.Close)
	}
	return err
}
