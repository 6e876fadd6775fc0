package main

import (
	"context"
	"errors"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/app"
	"github.com/hoptrail/hoptrail/internal/fault"
)

type transferCommands struct {
	Import importCommand `cmd:"" help:"Import links or click history from a file."`
	Export exportCommand `cmd:"" help:"Export links or clicks to a file."`
}

// transferFlags say where a file goes to or comes from: a running server, or the first workspace of the stores.
type transferFlags struct {
	remoteFlags     `embed:""`
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	clickStoreFlags `embed:""`
	linkFlags       `embed:""`
}

// withServices works on the stores as the owner of the first workspace. With existing, it makes no missing store.
func (f *transferFlags) withServices(ctx context.Context, term console, existing bool, use func(*app.Services, account.Actor) error) error {
	settings := term.settings(f.nodeFlags, f.addressFlags, f.clickStoreFlags, f.linkFlags)
	settings.Existing = existing
	return orThroughServer(app.WithServices(ctx, settings, func(services *app.Services) error {
		operator := account.Operator("hoptrail import")
		if _, err := services.Accounts.Workspace(ctx, operator); fault.KindOf(err) == fault.NotFound {
			return errors.New("the first workspace has been deleted: reach another one with --server and --api-key")
		}
		return use(services, operator)
	}))
}
