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
}

func (c *redirectorCommand) Run(ctx context.Context, term console) error {
	return app.RunRedirector(ctx, term.settings(c.nodeFlags, c.addressFlags, c.kafkaFlags, c.redisFlags, c.redirectorFlags), term.out)
}
