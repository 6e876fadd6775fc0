package main

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/stats"
)

func (n *node) wireStats(_ context.Context, _ apiFlags, config *api.Config) error {
	config.Stats = stats.NewService(config.Clicks, n.store, config.Pipeline, config.Base)
	return nil
}
