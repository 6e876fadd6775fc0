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

func (c *serveCommand) settings(term console, parsed *kong.Context) (app.Settings, error) {
	settings := term.settings(
		c.nodeFlags, c.adoptFlag, c.backupFlags, c.geoUpdateFlag, c.addressFlags, c.clickStoreFlags, c.kafkaFlags, c.redisFlags, c.redirectorFlags, c.collectorFlags, c.linkFlags, c.accountFlags,
	)
	err := c.expand(&settings, parsed)
	return settings, err
}

func (c *serveCommand) Run(ctx context.Context, term console, parsed *kong.Context) error {
	settings, err := c.settings(term, parsed)
	if err != nil {
		return err
	}
	return app.Serve(ctx, settings, term.out)
}
