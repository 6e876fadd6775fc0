package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/hoptrail/hoptrail/collector"
	"github.com/hoptrail/hoptrail/pkg/stats"
)

type collectorFlags struct {
	DrainTime time.Duration `default:"5s" help:"How long a stopping collector goes on storing clicks. The rest are kept for the next start."`
}

func (n *node) newCollector(flags collectorFlags, source collector.Source, clicks stats.Store) *collector.Collector {
	return collector.New(collector.Config{
		Source: source, Clicks: clicks, Links: n.store, Places: n.places,
		AsideFolder: filepath.Join(n.flags.Data, "set-aside"), DrainTime: flags.DrainTime, Log: n.log, Metrics: n.metrics,
	})
}

// startCollector moves the source's clicks into the click store until the process stops.
func (n *node) startCollector(_ context.Context, flags collectorFlags, source collector.Source, clicks stats.Store) error {
	n.start("collector", n.newCollector(flags, source, clicks).Run)
	return nil
}
