package main

import (
	"path/filepath"
	"time"

	"github.com/hoptrail/hoptrail/collector"
	"github.com/hoptrail/hoptrail/internal/stats"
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
