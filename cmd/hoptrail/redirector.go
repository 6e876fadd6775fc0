package main

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/hoptrail/hoptrail/internal/app"
)

type redirectorCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	httpsFlags      `embed:""`
	kafkaFlags      `embed:""`
	redisFlags      `embed:""`
	redirectorFlags `embed:""`
	geoUpdateFlag   `embed:""`
	adoptFlag       `embed:""`
}

func (c *redirectorCommand) Run(ctx context.Context, term console, parsed *kong.Context) error {
	settings := term.settings(c.nodeFlags, c.adoptFlag, c.geoUpdateFlag, c.addressFlags, c.kafkaFlags, c.redisFlags, c.redirectorFlags)
	if err := c.expand(&settings, parsed); err != nil {
		return err
	}
	return app.RunRedirector(ctx, settings, term.out)
}
