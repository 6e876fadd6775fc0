package main

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/app"
)

type collectorCommand struct {
	nodeFlags       `embed:""`
	adminListenFlag `embed:""`
	clickStoreFlags `embed:""`
	kafkaFlags      `embed:""`
	collectorFlags  `embed:""`
}

func (c *collectorCommand) Run(ctx context.Context, term console) error {
	return app.RunCollector(ctx, term.settings(c.nodeFlags, c.adminListenFlag, c.clickStoreFlags, c.kafkaFlags, c.collectorFlags), term.out)
}
