package main

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/app"
)

type apiCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	clickStoreFlags `embed:""`
	redisFlags      `embed:""`
	linkFlags       `embed:""`
	accountFlags    `embed:""`
	backupFlags     `embed:""`
	geoUpdateFlag   `embed:""`
	adoptFlag       `embed:""`
}

func (c *apiCommand) Run(ctx context.Context, term console) error {
	settings := term.settings(c.nodeFlags, c.adoptFlag, c.backupFlags, c.geoUpdateFlag, c.addressFlags, c.clickStoreFlags, c.redisFlags, c.linkFlags, c.accountFlags)
	return app.RunAPI(ctx, settings, term.out)
}
