package main

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/transfer"
)

type transferCommands struct {
	Import importCommand `cmd:"" help:"Import links or click history from a file."`
	Export exportCommand `cmd:"" help:"Export links or clicks to a file."`
}

func (n *node) wireTransfer(_ context.Context, _ apiFlags, config *api.Config) error {
	config.Transfer = transfer.NewService(config.Links, n.store, config.Clicks, enrich.New(n.places, n.store))
	config.LinkTotals = n.store
	return nil
}

// transferFlags say where a file goes to or comes from: a running server, or the first workspace of the stores.
type transferFlags struct {
	remoteFlags     `embed:""`
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	clickStoreFlags `embed:""`
	linkFlags       `embed:""`
}

// withStores opens the stores and wires the same services as the API has.
func (f *transferFlags) withStores(ctx context.Context, term console, use func(*api.Config, account.Actor) error) error {
	addrs, err := f.resolve()
	if err != nil {
		return err
	}
	return orThroughServer(withStores(ctx, f.nodeFlags, f.clickStoreFlags, term, func(n *node, clicks *clickstore.Store) error {
		if err := n.refuseUnfinishedRestore(ctx); err != nil {
			return err
		}
		config := &api.Config{Base: addrs.base, Clicks: clicks}
		for _, wire := range []func(context.Context, apiFlags, *api.Config) error{n.wireLinks, n.wireStats, n.wireTransfer} {
			if err := wire(ctx, apiFlags{linkFlags: f.linkFlags}, config); err != nil {
				return err
			}
		}
		return use(config, account.Actor{Workspace: account.FirstWorkspace, Role: account.Owner, Admin: true, Name: "hoptrail import"})
	}))
}
