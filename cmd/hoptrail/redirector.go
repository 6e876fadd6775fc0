package main

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/app"
)

type redirectorCommand struct {
	nodeFlags       `embed:""`
	addressFlags    `embed:""`
	kafkaFlags      `embed:""`
	redisFlags      `embed:""`
	redirectorFlags `embed:""`
	geoUpdateFlag   `embed:""`
	adoptFlag       `embed:""`
}

func (c *redirectorCommand) Run(ctx context.Context, term console) error {
	settings := term.settings(c.nodeFlags, c.adoptFlag, c.geoUpdateFlag, c.addressFlags, c.kafkaFlags, c.redisFlags, c.redirectorFlags)
	return app.RunRedirector(ctx, settings, term.out)
}
