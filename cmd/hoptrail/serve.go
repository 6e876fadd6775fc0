package main

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/hoptrail/hoptrail/internal/app"
)

type serveCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	httpsFlags      `embed:""`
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

func (c *serveCommand) Run(ctx context.Context, term console, parsed *kong.Context) error {
	settings := term.settings(
		c.nodeFlags, c.adoptFlag, c.backupFlags, c.geoUpdateFlag, c.addressFlags, c.clickStoreFlags, c.kafkaFlags, c.redisFlags, c.redirectorFlags, c.collectorFlags, c.linkFlags, c.accountFlags,
	)
	if err := c.expand(&settings, parsed); err != nil {
		return err
	}
	return app.Serve(ctx, settings, term.out)
}
