package main

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/app"
)

type serveCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	clickStoreFlags `embed:""`
	kafkaFlags      `embed:""`
	redisFlags      `embed:""`
	redirectorFlags `embed:""`
	collectorFlags  `embed:""`
	linkFlags       `embed:""`
	accountFlags    `embed:""`
	backupFlags     `embed:""`
	geoUpdateFlag   `embed:""`
	adoptFlag       `embed:""`
}

func (c *serveCommand) Run(ctx context.Context, term console) error {
	settings := term.settings(
		c.nodeFlags, c.adoptFlag, c.backupFlags, c.geoUpdateFlag, c.addressFlags, c.clickStoreFlags, c.kafkaFlags, c.redisFlags, c.redirectorFlags, c.collectorFlags, c.linkFlags, c.accountFlags,
	)
	return app.Serve(ctx, settings, term.out)
}
