package main

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/hoptrail/hoptrail/internal/app"
)

type apiCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	httpsFlags      `embed:""`
	clickStoreFlags `embed:""`
	redisFlags      `embed:""`
	linkFlags       `embed:""`
	accountFlags    `embed:""`
	backupFlags     `embed:""`
	geoUpdateFlag   `embed:""`
	adoptFlag       `embed:""`
}

func (c *apiCommand) Run(ctx context.Context, term console, parsed *kong.Context) error {
	settings := term.settings(c.nodeFlags, c.adoptFlag, c.backupFlags, c.geoUpdateFlag, c.addressFlags, c.clickStoreFlags, c.redisFlags, c.linkFlags, c.accountFlags)
	if err := c.expand(&settings, parsed); err != nil {
		return err
	}
	return app.RunAPI(ctx, settings, term.out)
}
