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
}

func (c *apiCommand) Run(ctx context.Context, term console) error {
	return app.RunAPI(ctx, term.settings(c.nodeFlags, c.addressFlags, c.clickStoreFlags, c.redisFlags, c.linkFlags, c.accountFlags), term.out)
}
