package api

import (
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/api/internal/statistics"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// StatsConfig is what the statistics routes work with.
type StatsConfig struct {
	Stats *stats.Service
}

func mountStats(r *rest.Router, config Config) { statistics.Mount(r, config.Stats) }
