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
	geoUpdateFlag   `embed:""`
	adoptFlag       `embed:""`
}

func (c *collectorCommand) Run(ctx context.Context, term console) error {
	settings := term.settings(c.nodeFlags, c.adoptFlag, c.geoUpdateFlag, c.adminListenFlag, c.clickStoreFlags, c.kafkaFlags, c.collectorFlags)
	return app.RunCollector(ctx, settings, term.out)
}
