package app

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/collector"
	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/currency/exchange"
	"github.com/hoptrail/hoptrail/internal/erasure"
	"github.com/hoptrail/hoptrail/internal/jobs"
)

// CollectorSettings say how a collector stops.
type CollectorSettings struct {
	DrainTime time.Duration
}

func (n *node) newCollector(source collector.Source) *collector.Collector {
	return collector.New(collector.Config{
		Source: source, Clicks: n.clicks, Links: n.store, Places: n.places,
		AsideFolder: filepath.Join(n.settings.Data, "set-aside"), DrainTime: n.settings.Collector.DrainTime, Log: n.log, Metrics: n.metrics,
	})
}

// startUpkeep runs beside every collector.
func (n *node) startUpkeep() {
	n.startJobs("upkeep", func() []jobs.Job {
		return slices.Concat(collector.Upkeep(n.clicks, n.store), n.verdictJobs(), n.linkJobs(), []jobs.Job{
			n.ledger().Job(), exchange.Job(n.store, n.settings.RatesURL), erasure.Job(n.store, n.clicks), audit.Job(n.store),
		})
	})
}
